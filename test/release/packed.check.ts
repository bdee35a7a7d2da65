import { lstatSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { publint } from 'publint'
import { formatMessage } from 'publint/utils'
import { beforeAll, describe, expect, it } from 'vitest'
import { listPackages, readManifest, ROOT } from '../../scripts/lib/workspace.ts'
import {
  attempt,
  expectSearch,
  expectTerminal,
  expectToolLoop,
  expectWebPage,
  PNPM,
  run,
  tempFolder,
  writeFiles,
} from './support.ts'

const MAX_CLI_MB = 40
const PACKAGES = listPackages(ROOT)
const CLI = readManifest(join(ROOT, 'apps/cli'))
const temp = tempFolder()

const tarballOf = (name: string): string => join(temp, `${name.slice(1).replace('/', '-')}-${CLI.version}.tgz`)
const fixture = (name: string): string => readFileSync(join(import.meta.dirname, 'fixtures', name), 'utf8')

/** Installs with npm in an empty folder. `wanted` maps the name to install under to one of our packages. */
async function install(wanted: Record<string, string>): Promise<string> {
  const dir = mkdtempSync(join(temp, 'project-'))
  const tarballs = (pairs: string[][]) =>
    Object.fromEntries(pairs.map(([as, name]) => [as, `file:${tarballOf(name!)}`]))
  writeFiles(dir, {
    'package.json': {
      type: 'module',
      dependencies: tarballs(Object.entries(wanted)),
      // Our packages find each other among the tarballs, never on a registry.
      overrides: tarballs(PACKAGES.map(({ manifest }) => [manifest.name, manifest.name])),
    },
  })
  await run(dir, ['npm', 'install', '--ignore-scripts', '--prefer-offline', '--no-audit'])
  return dir
}

const underScope = (scope: string, ...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [`${scope}/dsh-${name}`, `@dsh-keel/dsh-${name}`]))

/** Checks our declaration files as well as the consumer. */
function typeCheck(dir: string, file: string): Promise<string> {
  const typeRoots = [join(ROOT, 'node_modules/@types')]
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2023', types: ['node'], typeRoots }
  writeFiles(dir, { 'tsconfig.json': { compilerOptions, files: [file] } })
  return run(dir, [join(ROOT, 'node_modules/.bin/tsc')])
}

beforeAll(async () => {
  await run(ROOT, [PNPM, 'run', 'build'])
  await run(ROOT, [PNPM, '--filter', '@dsh-keel/*', 'pack', '--pack-destination', temp])
})

it.each(PACKAGES)('$path passes publint, with a README and the licence', async ({ manifest }) => {
  const tarball = tarballOf(manifest.name)
  const { messages, pkg } = await publint({ pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer } })
  expect(messages.map((message) => formatMessage(message, pkg))).toEqual([])
  expect(pkg).toMatchObject({ version: CLI.version, license: 'MIT', description: expect.any(String) })

  const files = (await run(temp, ['tar', '-tzf', tarball])).split('\n')
  expect(['README.md', 'LICENSE'].filter((file) => !files.includes(`package/${file}`))).toEqual([])
  expect(files.filter((file) => /^package\/(test|\.turbo)\//.test(file))).toEqual([])
})

describe('the CLI', () => {
  let dir: string, dsh: string
  beforeAll(async () => {
    dir = await install({ [CLI.name]: CLI.name })
    dsh = join(dir, 'node_modules/.bin/dsh')
  })

  it('runs demo 06', () => expectToolLoop(dsh))
  it('searches with its own ripgrep', () => expectSearch(dsh))
  it('opens a terminal', () => expectTerminal(dsh))
  it('serves the web page', () => expectWebPage(dsh))

  it('is an SDK with types, whose process ends by itself', async () => {
    writeFiles(dir, { 'main.ts': fixture('sdk-consumer.ts') })
    await typeCheck(dir, 'main.ts')
    expect((await run(dir, ['node', 'main.js'])).trim().split('\n')).toEqual([
      'completed: one HELLO own/one-model 1',
      'completed: two HELLO own/two-model 1',
      'The option "maxSteps" of createHost must be a number.',
      'true gone.yml: There is no such file.',
    ])
  })

  it("names the command that installs a fleet's package, and loads it once it is there", async () => {
    const worker = (bin: string) =>
      attempt(temp, [bin, 'worker'], { DSH_HOME: join(temp, 'home'), DSH_DATABASE_URL: undefined })
    const fleet = '@dsh-keel/dsh-temporal'
    expect((await worker(dsh)).output).toContain(`npm install --global ${fleet}@${CLI.version}`)
    const both = await install({ [CLI.name]: CLI.name, [fleet]: fleet })
    expect((await worker(join(both, 'node_modules/.bin/dsh'))).output).toContain('Set DSH_DATABASE_URL')
  })

  it('pins exact versions', () => {
    const { dependencies, peerDependencies } = readManifest(join(dir, 'node_modules', CLI.name))
    expect(
      Object.values({ ...dependencies, ...peerDependencies }).filter((range) => !/^\d+\.\d+\.\d+$/.test(range)),
    ).toEqual([])
  })

  it(`installs in under ${MAX_CLI_MB} MB`, () => {
    const modules = join(dir, 'node_modules')
    const paths = readdirSync(modules, { recursive: true, encoding: 'utf8' })
    const megabytes = paths.reduce((sum, path) => sum + lstatSync(join(modules, path)).size, 0) / 1e6
    const { packages } = JSON.parse(readFileSync(join(modules, '.package-lock.json'), 'utf8'))
    console.log(`The installed CLI: ${megabytes.toFixed(1)} MB in ${Object.keys(packages).length} packages.`)
    expect(megabytes).toBeLessThan(MAX_CLI_MB)
  })
})

it.each(['@dsh-keel', '@deepseek-ai'])('tools and system-prompt type-check and run alone, under %s', async (scope) => {
  const dir = await install(underScope(scope, 'tools', 'system-prompt'))
  writeFiles(dir, { 'main.ts': fixture('tools-consumer.ts').replaceAll('@dsh-keel', scope) })
  await typeCheck(dir, 'main.ts')
  expect(await run(dir, ['node', 'main.js'])).toBe('[{"type":"text","text":"42"}]\nINVALID_ARGS\n')
})

it('the three sandbox packages confine a command alone', async () => {
  const dir = await install(underScope('@dsh-keel', 'sandbox-local', 'sandbox-policy', 'bash-sandbox'))
  writeFiles(dir, { 'main.ts': fixture('sandbox-consumer.ts'), 'workspace/.keep': '' })
  await typeCheck(dir, 'main.ts')
  const stdout = await run(join(dir, 'workspace'), ['node', '../main.js'], { DSH_HOME: join(dir, 'home') })
  expect(stdout).toBe('inside.txt: written\n../outside.txt: refused\n')
  expect(readdirSync(join(dir, 'workspace'))).toContain('inside.txt')
  expect(readdirSync(dir)).not.toContain('outside.txt')
})

it('every entry of every library type-checks and loads', async () => {
  const libraries = PACKAGES.map(({ manifest }) => manifest).filter(({ name }) => name !== CLI.name)
  const dir = await install(Object.fromEntries(libraries.map(({ name }) => [name, name])))
  const entries = libraries.flatMap(({ name, exports }) => Object.keys(exports!).map((path) => name + path.slice(1)))
  const modules = entries.filter((entry) => !entry.endsWith('.json'))
  writeFiles(dir, { 'main.ts': modules.map((entry, index) => `export * as m${index} from '${entry}'\n`).join('') })
  await typeCheck(dir, 'main.ts')
  await run(dir, ['node', 'main.js'])
})
