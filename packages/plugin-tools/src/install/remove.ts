import { report, type ActionArgs } from '@dsh-keel/dsh-command-line'
import { didYouMean, HarnessError, usageError } from '@dsh-keel/dsh-common'
import type { HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { allRows, openProfile } from '@dsh-keel/dsh-loader'
import { isPackageName } from '../manifest.ts'
import { packagesOf } from './list.ts'
import { commit, describeProfiles, profileNames, type PackageChange } from './profile.ts'

export async function remove(cli: Cli, { words }: ActionArgs): Promise<number> {
  const names = [...new Set(words)]
  const profiles = profileNames(cli).map((name) => openProfile(cli.places.home, name))
  const installed = profiles.flatMap((profile) => packagesOf(cli, profile).map((listed) => ({ ...listed, profile })))
  const changes = new Map<string, PackageChange[]>()
  const lines = names.map((name) => {
    const found = installed.filter((listed) => listed.name === name)
    if (found.length === 0) {
      const hint =
        didYouMean(
          name,
          installed.map((listed) => listed.name),
        ) || ' `dsh plugin list` shows the packages.'
      const where = describeProfiles(profiles.map((profile) => profile.name))
      throw new HarnessError(`There is no package "${name}" in ${where}.${hint}`, 'PLUGIN_NOT_FOUND')
    }
    for (const { kind, profile } of found) {
      if (kind === 'stock' || !isPackageName(name))
        throw usageError(`${name} was not installed as a plugin. To drop it, edit package.json in ${profile.dir}.`)
      changes.set(profile.name, [...(changes.get(profile.name) ?? []), { name }])
    }
    return `Removed ${name} from ${describeProfiles(found.map(({ profile }) => profile.name))}.`
  })

  commit(cli.places.home, changes)
  const changed = [...changes.keys()]
  report(cli, { profile: changed[0], profiles: changed, removed: names }, lines)
  await warnOfOrphanRows(cli, changed, names)
  return 0
}

async function warnOfOrphanRows(cli: Cli, profiles: readonly string[], names: readonly string[]): Promise<void> {
  const warnings = new Set<string>()
  for (const profile of profiles) {
    // Removing a package has to work in a profile that is broken.
    const composition = await cli.compose(profile).catch(() => undefined)
    for (const row of allRows(composition?.rows ?? [])) {
      if (names.some((name) => `${row.name}/`.startsWith(`${name}/`)))
        warnings.add(
          `warning: ${row.origin}: This row still names ${row.name}. Remove it, or the profile will not boot.`,
        )
    }
  }
  for (const warning of warnings) cli.say(warning)
}
