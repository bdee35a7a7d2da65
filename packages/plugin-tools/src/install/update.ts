import { didYouMean, usageError } from '@dsh-keel/dsh-common'
import type { HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { openProfile } from '@dsh-keel/dsh-loader'
import { add, type AddOptions } from './add.ts'
import { describeProfiles, profileNames } from './profile.ts'

/** Adds a package again, in the profiles that have it. Without a version, it comes from where it came from. */
export function update(cli: Cli, word: string, options: AddOptions): Promise<number> {
  const name = word.replace(/(?!^)@.*/, '')
  const profiles = profileNames(cli).map((profile) => ({
    profile,
    sources: openProfile(cli.places.home, profile).manifest.dependencies ?? {},
  }))
  const having = profiles.filter(({ sources }) => Object.hasOwn(sources, name))
  const source = having[0]?.sources[name]
  if (source === undefined) {
    const hint = didYouMean(
      name,
      profiles.flatMap(({ sources }) => Object.keys(sources)),
    )
    throw usageError(`${name} is not installed in ${describeProfiles(profileNames(cli))}.${hint}`)
  }
  const isFromRegistry = source.startsWith('npm:') || !/[:/]/.test(source)
  const spec = word !== name ? word : isFromRegistry ? `${name}@${source}` : source
  return add(
    cli,
    [spec],
    options,
    having.map(({ profile }) => profile),
  )
}
