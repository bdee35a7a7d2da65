import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { report } from '@dsh-keel/dsh-command-line'
import { errorCode, errorMessage, HarnessError, usageError } from '@dsh-keel/dsh-common'
import type { HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { isError, listProfiles, profileDir } from '@dsh-keel/dsh-loader'
import { bundlePatchOf } from '../manifest.ts'
import { fetchPackage, type FetchedPackage } from './fetch.ts'
import { hostPackages } from './host-packages.ts'
import { commit, profileName } from './profile.ts'
import { newProblems } from './trial.ts'

export async function add(cli: Cli, words: string[], options: { allowScripts?: boolean }): Promise<number> {
  if (words.includes('')) throw usageError('dsh plugin add needs a registry name, a git URL, a tarball or a folder.')
  const profile = profileName(cli)
  const dir = profileDir(cli.places.home, profile)
  const isNew = !listProfiles(cli.places.home).includes(profile)

  const stage = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-install-')))
  const work = install(cli, profile, words, stage, !!options.allowScripts)
  cli.defer(async () => {
    await work.catch(() => {})
    rmSync(stage, { recursive: true, force: true })
  })
  const packages = await work.catch((cause) => {
    const message = `${errorMessage(cause)}\nThe profile "${profile}" is unchanged.`
    throw new HarnessError(message, errorCode(cause) ?? 'INSTALL_FAILED', { cause })
  })

  const added = packages.map(({ name, manifest, source }) => ({
    name,
    version: manifest.version,
    source,
    bundle: bundlePatchOf(manifest) !== undefined,
  }))
  const lines = added.flatMap(({ name, version, bundle }) => [
    `Added ${name}${version ? `@${version}` : ''} to the profile "${profile}"${bundle ? ', and applied its bundle.' : '.'}`,
    ...(bundle ? [] : mountingHint(name, dir)),
  ])
  if (isNew) lines.unshift(`Created the profile "${profile}" with the base bundle, and no front end, in ${dir}.`)
  else if (!cli.flags.profile)
    lines.push('For the chat or the web page, add it with --profile terminal or --profile web too.')
  report(cli, { profile, added }, lines)
  return 0
}

/** Everything that can fail for a reason of the package's own is done in `stage`, before the profile is touched. */
async function install(
  cli: Cli,
  profile: string,
  specs: readonly string[],
  stage: string,
  allowScripts: boolean,
): Promise<FetchedPackage[]> {
  const { signal, installation } = cli
  const { home, env, userHome } = cli.places
  const warn = (message: string): void => cli.say(`warning: ${message}`)
  const options = {
    allowScripts,
    signal,
    warn,
    env,
    userHome,
    verbose: !!cli.flags.verbose,
    hostPackages: hostPackages(installation),
    profileDir: profileDir(home, profile),
  }
  const packages: FetchedPackage[] = []
  for (const [index, spec] of specs.entries()) {
    if (process.stderr.isTTY) cli.say(`Fetching ${spec}`)
    const fetched = await fetchPackage(spec, join(stage, `package-${index}`), options)
    if (packages.some(({ name }) => name === fetched.name)) throw usageError(`${fetched.name} is named twice.`)
    packages.push(fetched)
  }

  const changes = packages.map(({ name, dir, source, manifest }) => ({
    name,
    add: { dir, source, isBundle: bundlePatchOf(manifest) !== undefined },
  }))
  const problems = await newProblems(installation, home, profile, changes, join(stage, 'home'))
  const errors = problems.filter(isError).map(({ message }) => `\n  ${message}`)
  if (errors.length > 0) throw new HarnessError(`The profile would no longer boot:${errors.join('')}`, 'BAD_BUNDLE')
  for (const { message } of problems) warn(message)

  signal.throwIfAborted()
  commit(home, profile, changes)
  return packages
}

function mountingHint(name: string, profileFolder: string): string[] {
  return [
    `It has no bundle, so nothing mounts it yet. If it is a plugin, put this in ${join(profileFolder, 'cordis.patch.yml')}:`,
    '  - insert:',
    `      - { id: ${name.replace(/^@.*\//, '')}, name: '${name}' }`,
  ]
}
