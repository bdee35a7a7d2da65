import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { report } from '@dsh-keel/dsh-command-line'
import { errorCode, errorMessage, HarnessError, printable, usageError } from '@dsh-keel/dsh-common'
import type { HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { listProfiles, profileDir } from '@dsh-keel/dsh-loader'
import { bundlePatchOf } from '../manifest.ts'
import { fetchPackage, type FetchedPackage } from './fetch.ts'
import { hostPackages } from './host-packages.ts'
import { commit, describeProfiles, profileNames, type PackageChange } from './profile.ts'
import { tryProfile, type Trial } from './trial.ts'

export interface AddOptions {
  allowScripts?: boolean
  /** Install even where the packages do not start. */
  force?: boolean
}

export async function add(
  cli: Cli,
  words: string[],
  options: AddOptions,
  wanted: string[] = profileNames(cli),
): Promise<number> {
  if (words.includes('')) throw usageError('dsh plugin add needs a registry name, a git URL, a tarball or a folder.')
  const { home } = cli.places
  const created = wanted.find((name) => !listProfiles(home).includes(name))

  const stage = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-install-')))
  const work = install(cli, wanted, words, stage, options)
  cli.defer(async () => {
    await work.catch(() => {})
    rmSync(stage, { recursive: true, force: true })
  })
  const { packages, profiles } = await work.catch((cause) => {
    const unchanged = wanted.length > 1 ? 'Every profile is unchanged.' : `The profile "${wanted[0]}" is unchanged.`
    throw new HarnessError(`${errorMessage(cause)}\n${unchanged}`, errorCode(cause) ?? 'INSTALL_FAILED', { cause })
  })

  const added = packages.map(({ name, manifest, source }) => ({
    name,
    version: manifest.version,
    source,
    bundle: bundlePatchOf(manifest) !== undefined,
  }))
  const patchDir = profiles.length > 1 ? home : profileDir(home, profiles[0]!)
  const lines = added.flatMap(({ name, version, bundle }) => [
    `Added ${name}${version ? `@${version}` : ''} to ${describeProfiles(profiles)}${bundle ? ', and applied its bundle.' : '.'}`,
    ...(bundle ? [] : mountingHint(name, patchDir)),
  ])
  if (created)
    lines.unshift(
      `Created the profile "${created}" with the base bundle, and no front end, in ${profileDir(home, created)}.`,
    )
  report(cli, { profile: profiles[0], profiles, added }, lines)
  return 0
}

/** Everything that can fail for a reason of the package's own is done in `stage`, before a profile is touched. */
async function install(
  cli: Cli,
  profiles: readonly string[],
  specs: readonly string[],
  stage: string,
  { allowScripts = false, force = false }: AddOptions,
): Promise<{ packages: FetchedPackage[]; profiles: string[] }> {
  const { signal, installation } = cli
  const { home, env, userHome } = cli.places
  const warn = (message: string): void => cli.say(`warning: ${printable(message)}`)
  const options = {
    allowScripts,
    signal,
    warn,
    env,
    userHome,
    verbose: !!cli.flags.verbose,
    hostPackages: hostPackages(installation),
    profileDirs: profiles.map((name) => profileDir(home, name)),
  }
  const packages: FetchedPackage[] = []
  for (const [index, spec] of specs.entries()) {
    if (process.stderr.isTTY) cli.say(`Fetching ${spec}`)
    const fetched = await fetchPackage(spec, join(stage, `package-${index}`), options)
    if (packages.some(({ name }) => name === fetched.name)) throw usageError(`${fetched.name} is named twice.`)
    packages.push(fetched)
  }

  const additions = packages.map(({ name, dir, source, manifest }) => ({
    name,
    add: { dir, source, isBundle: bundlePatchOf(manifest) !== undefined },
  }))
  const names = packages.map(({ name }) => name).join(', ')
  if (process.stderr.isTTY) cli.say(`Trying ${names}`)
  const trials = new Map<string, Trial>()
  // One at a time, since a plugin may take a port or a lock as it loads.
  for (const [index, name] of profiles.entries()) {
    const trial = await tryProfile(cli, name, additions, join(stage, `trial-${index}`))
    // Each further profile would take as long to say the same.
    if (trial.hangs && !force)
      throw new HarnessError(`dsh would not start with ${names}:${reasons(trial)}`, 'BAD_BUNDLE')
    trials.set(name, trial)
  }

  const accepted = new Map<string, PackageChange[]>()
  for (const [name, { errors, changes }] of trials) if (force || errors.length === 0) accepted.set(name, changes)
  if (accepted.size === 0) {
    const advice = 'If only its config is missing, install it with --force and then configure it.'
    throw new HarnessError(
      `dsh would not start with ${names}:${reasons(trials.get(profiles[0]!)!)}\n${advice}`,
      'BAD_BUNDLE',
    )
  }

  signal.throwIfAborted()
  commit(home, accepted)
  for (const [name, trial] of trials) {
    const outcome = force
      ? 'will not start until this is mended'
      : `is unchanged, since it would not start with ${names}`
    if (trial.errors.length > 0) warn(`The profile "${name}" ${outcome}:${reasons(trial)}`)
  }
  // A warning that several profiles share differs only in the folder that it names, and is given once.
  const changed = [...accepted.keys()]
  const warnings = changed.flatMap((name) =>
    trials.get(name)!.warnings.map((text) => [text.replaceAll(profileDir(home, name), ''), text] as const),
  )
  for (const message of new Map(warnings).values()) warn(message)
  return { packages, profiles: changed }
}

function reasons({ errors }: Trial): string {
  return errors.map((text) => `\n  ${printable(text)}`).join('')
}

function mountingHint(name: string, patchDir: string): string[] {
  return [
    `It has no bundle, so nothing mounts it yet. If it is a plugin, put this in ${join(patchDir, 'cordis.patch.yml')}:`,
    '  - insert:',
    `      - { id: ${name.replace(/^@.*\//, '')}, name: '${name}' }`,
  ]
}
