import { report, type ActionArgs } from '@dsh-keel/dsh-command-line'
import { didYouMean, HarnessError, usageError } from '@dsh-keel/dsh-common'
import type { HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { allRows, openProfile } from '@dsh-keel/dsh-loader'
import { isPackageName } from '../manifest.ts'
import { packagesOf } from './list.ts'
import { commit, profileName } from './profile.ts'

export async function remove(cli: Cli, { words }: ActionArgs): Promise<number> {
  const names = [...new Set(words)]
  const profile = openProfile(cli.places.home, profileName(cli))
  const kinds = new Map(packagesOf(cli, profile).map(({ name, kind }) => [name, kind]))
  for (const name of names) {
    if (!kinds.has(name)) {
      const hint = didYouMean(name, kinds.keys()) || ' `dsh plugin list` shows its packages.'
      throw new HarnessError(`The profile "${profile.name}" has no package "${name}".${hint}`, 'PLUGIN_NOT_FOUND')
    }
    if (kinds.get(name) === 'stock' || !isPackageName(name))
      throw usageError(`${name} was not installed as a plugin. To drop it, edit package.json in ${profile.dir}.`)
  }

  commit(
    cli.places.home,
    profile.name,
    names.map((name) => ({ name })),
  )
  const lines = names.map((name) => `Removed ${name} from the profile "${profile.name}".`)
  report(cli, { profile: profile.name, removed: names }, lines)
  await warnOfOrphanRows(cli, names)
  return 0
}

async function warnOfOrphanRows(cli: Cli, names: readonly string[]): Promise<void> {
  // Removing a package has to work in a profile that is broken.
  const composition = await cli.compose().catch(() => undefined)
  for (const row of allRows(composition?.rows ?? [])) {
    if (names.some((name) => `${row.name}/`.startsWith(`${name}/`)))
      cli.say(`warning: ${row.origin}: This row still names ${row.name}. Remove it, or the profile will not boot.`)
  }
}
