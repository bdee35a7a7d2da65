import { copyFileSync, existsSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import {
  BootError,
  canonicalName,
  compose,
  createProfile,
  describeProblem,
  openProfile,
  profileDir,
  type Installation,
  type Problem,
} from '@dsh-keel/dsh-loader'
import { manifestAfter, type PackageChange } from './profile.ts'

/**
 * Composes a copy of the profile with the changes made. No plugin's code runs.
 * @param trialHome An empty folder.
 * @returns the problems that the profile does not have already.
 */
export async function newProblems(
  installation: Installation,
  home: string,
  name: string,
  changes: readonly PackageChange[],
  trialHome: string,
): Promise<Problem[]> {
  const [realDir, trialDir] = [profileDir(home, name), profileDir(trialHome, name)]
  createProfile(trialHome, name)
  const profile = openProfile(existsSync(join(realDir, 'package.json')) ? home : trialHome, name)
  for (const [from, to] of [
    [home, trialHome],
    [realDir, trialDir],
  ] as const) {
    const patch = join(from, 'cordis.patch.yml')
    if (existsSync(patch)) copyFileSync(patch, join(to, 'cordis.patch.yml'))
  }

  const problemsWith = async (made: readonly PackageChange[]): Promise<Problem[]> => {
    const locate = (bundle: string): string => {
      if (Object.hasOwn(installation.bundles, canonicalName(bundle))) return bundle
      const added = made.find((change) => change.name === bundle)?.add
      return added?.dir ?? resolve(realDir, bundle.startsWith('.') ? '' : 'node_modules', bundle)
    }
    const bundles = manifestAfter(profile, made).dsh!.profile!.bundles!.map(locate)
    writeFileSync(join(trialDir, 'package.json'), JSON.stringify({ dsh: { profile: { bundles } } }))
    const { problems } = await compose({ home: trialHome, installation, base: { profile: name } }).catch((error) =>
      error instanceof BootError ? error : Promise.reject(error),
    )
    const renames = [...made.map(({ name, add }) => [add?.dir ?? name, name] as const), [trialHome, home] as const]
    const asUsersKnowIt = (text: string): string => renames.reduce((all, [from, to]) => all.replaceAll(from, to), text)
    return problems.map((problem) => ({ severity: problem.severity, message: asUsersKnowIt(describeProblem(problem)) }))
  }
  const known = new Set((await problemsWith([])).map(({ message }) => message))
  return (await problemsWith(changes)).filter(({ message }) => !known.has(message))
}
