// The real release command, in a copy of the repository, against a registry on loopback. The tests run in order.
import { execFileSync } from 'node:child_process'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, expect, it } from 'vitest'
import { listPackages, readManifest, ROOT } from '../../scripts/lib/workspace.ts'
import { startRegistry, type Registry } from './registry.ts'
import { attempt, commitAll, copyRepository, expectToolLoop, PNPM, run, tempFolder, writeFiles } from './support.ts'

const REPOSITORY = 'https://example.invalid/keel'
const NAMES = listPackages(ROOT).map(({ manifest }) => manifest.name)
const temp = tempFolder()
const repo = join(temp, 'repo')
const npmrc = join(temp, 'npmrc')
let registry: Registry

beforeAll(async () => {
  await copyRepository(repo)
  await run(repo, [PNPM, 'install', '--frozen-lockfile', '--prefer-offline'])
  registry = await startRegistry(join(temp, 'registry'))
  // This file replaces the user's, so the release never sees a real token.
  // The catalogue's source still comes from the registry that the user installs from.
  const source = `@earendil-works:registry=${execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' })}`
  writeFiles(temp, { npmrc: `${registry.url.slice('http:'.length)}:_authToken=rehearsal\n${source}` })
  return registry.stop
})

function release(...flags: string[]): ReturnType<typeof attempt> {
  const env = { npm_config_userconfig: npmrc, TURBO_CACHE_DIR: join(ROOT, '.turbo/cache') }
  return attempt(repo, ['npm', 'run', 'release', '--', '--registry', registry.url, ...flags], env)
}

async function addChangeset(bump: string): Promise<void> {
  writeFiles(repo, { [`.changeset/try-${bump}.md`]: `---\n'@dsh-keel/dsh-tools': ${bump}\n---\n\nTry a ${bump}.\n` })
  await commitAll(repo, `Add a ${bump} changeset`)
}

const git = async (...args: string[]): Promise<string> => (await run(repo, ['git', ...args])).trim()
const currentVersion = (): string => readManifest(join(repo, 'apps/cli')).version
const published = async (name: string) => (await fetch(registry.url + name.replace('/', '%2f'))).json()

async function expectReleased(...flags: string[]): Promise<string> {
  const { code, output } = await release(...flags)
  expect(code, output).toBe(0)
  const version = currentVersion()
  expect(version).toMatch(/^0\.1\.0-rc\.\d+$/)
  expect([await git('describe'), await git('status', '--porcelain')]).toEqual([`v${version}`, ''])
  for (const name of NAMES) expect((await published(name))['dist-tags'].rc, name).toBe(version)
  return version
}

it('publishes one rc, and after a minor changeset the next', async () => {
  const first = await expectReleased()
  await addChangeset('minor')
  const second = await expectReleased('--repository', REPOSITORY)
  expect(second).toBe(first.replace(/\d+$/, (number) => `${Number(number) + 1}`))
  expect(readFileSync(join(repo, 'packages/tools/CHANGELOG.md'), 'utf8')).toContain('Try a minor.')

  for (const name of NAMES) {
    const { versions, time, 'dist-tags': tags } = await published(name)
    expect(Object.keys(versions)).toEqual([first, second])
    // A registry gives `latest` to the first version of a package, whatever the tag.
    expect(tags.latest, name).not.toBe(second)
    expect(versions[second].repository.url).toBe(`git+${REPOSITORY}.git`)
    for (const [need, range] of Object.entries(versions[second].dependencies ?? {})) {
      if (!NAMES.includes(need)) continue
      expect(range).toBe(second)
      expect((await published(need)).time[second] <= time[second], `${need} comes before ${name}`).toBe(true)
    }
  }
})

it('finishes a publish that broke off, with no new version', async () => {
  const head = await git('rev-parse', 'HEAD')
  rmSync(join(temp, 'registry/storage/@dsh-keel/dsh'), { recursive: true })
  expect((await published('@dsh-keel/dsh')).versions).toBeUndefined()
  await expectReleased('--repository', REPOSITORY)
  expect(await git('rev-parse', 'HEAD')).toBe(head)
})

it('serves a CLI that reports the new version, and libraries under an alias', async () => {
  const dir = join(temp, 'user')
  writeFiles(dir, { 'package.json': {}, '.npmrc': `@dsh-keel:registry=${registry.url}\n` })
  await run(dir, ['npm', 'install', '@dsh-keel/dsh@rc', '@deepseek-ai/dsh-tools@npm:@dsh-keel/dsh-tools@rc'])

  const dsh = join(dir, 'node_modules/.bin/dsh')
  expect(await run(dir, [dsh, '--version'])).toContain(currentVersion())
  await expectToolLoop(dsh)
  expect(readManifest(join(dir, 'node_modules/@deepseek-ai/dsh-tools')).version).toBe(currentVersion())
  const readme = readFileSync(join(dir, 'node_modules/@dsh-keel/dsh/README.md'), 'utf8')
  expect(readme).toContain(`(${REPOSITORY}/blob/v${currentVersion()}/docs/cli.md)`)
})

it('refuses a version that plugins would not accept, and changes nothing', async () => {
  await addChangeset('major')
  const head = await git('rev-parse', 'HEAD')
  const { code, output } = await release()
  expect([code, output]).toEqual([1, expect.stringContaining('would be 1.0.0-rc.')])
  expect([await git('rev-parse', 'HEAD'), await git('status', '--porcelain')]).toEqual([head, ''])
  expect((await published('@dsh-keel/dsh'))['dist-tags'].rc).toBe(currentVersion())
})
