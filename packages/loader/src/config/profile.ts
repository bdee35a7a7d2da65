import { existsSync, mkdirSync, readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { didYouMean, isInside, writeFileAtomicSync } from '@dsh-keel/dsh-common'
import { findModulesDir, isPath } from '../modules/packages.ts'
import { displayPath, fail } from '../problems.ts'
import { readManifest, type Manifest } from './manifest.ts'

export interface Profile {
  readonly name: string
  readonly dir: string
  readonly manifest: Manifest
  readonly bundles: readonly string[]
}

const BASE = '@deepseek-ai/dsh-base'

/** These use upstream's bundle names where it has them, so that one home can serve both programs. */
const STOCK_PROFILES: ReadonlyMap<string, string[]> = new Map([
  ['headless', [BASE, '@deepseek-ai/dsh-headless']],
  ['terminal', [BASE, '@dsh-keel/dsh-terminal']],
  ['web', [BASE, '@deepseek-ai/dsh-web-app']],
])

export function profileDir(home: string, name: string): string {
  if (!/^[^./\\][^/\\]*$/.test(name) || name === 'node_modules') {
    fail(undefined, `"${name}" cannot be a profile's name. To boot a file, use --config or --patch.`)
  }
  return join(home, 'profiles', name)
}

/** The stock profiles and those in the home. */
export function listProfiles(home: string): string[] {
  const root = join(home, 'profiles')
  const found = existsSync(root) ? readdirSync(root).filter((name) => existsSync(join(root, name, 'package.json'))) : []
  return [...new Set([...STOCK_PROFILES.keys(), ...found])].sort()
}

/** Writes the files of a profile that are missing. One that is not stock starts with the base bundle alone. */
export function createProfile(home: string, name: string): void {
  const dir = profileDir(home, name)
  const files = {
    'cordis.yml': '# A profile is made of patches. Edit cordis.patch.yml, not this file.\n[]\n',
    'cordis.patch.yml':
      '# Your changes to this profile, applied after its bundles. Replace [] with patch entries.\n[]\n',
    // This file is written last, because a profile counts as existing once it is there.
    'package.json': `${JSON.stringify(newManifest(name), null, 2)}\n`,
  }
  mkdirSync(dir, { recursive: true })
  for (const [file, text] of Object.entries(files)) {
    if (!existsSync(join(dir, file))) writeFileAtomicSync(join(dir, file), text)
  }
}

/** Reads a profile, creating a stock one on first use. */
export function openProfile(home: string, name: string): Profile {
  const dir = profileDir(home, name)
  const manifest = readManifest(dir) ?? firstUse(home, name)
  const bundles = manifest.dsh?.profile?.bundles
  if (!Array.isArray(bundles) || bundles.some((bundle) => typeof bundle !== 'string')) {
    fail(
      displayPath(join(dir, 'package.json')),
      `\`dsh.profile.bundles\` must be a list of packages, such as ["${BASE}"].`,
    )
  }
  return { name, dir, manifest, bundles }
}

/** The patch file of a bundle that is installed in the profile. */
export function bundlePatchFile(profile: Profile, bundle: string): string {
  const source = displayPath(join(profile.dir, 'package.json'))
  const modules = findModulesDir(bundle, profile.dir)
  const dir = isPath(bundle) ? resolve(profile.dir, bundle) : join(modules ?? join(profile.dir, 'node_modules'), bundle)
  // An upstream installation links its own bundles beside the profiles.
  const manifest = isInside(join(profile.dir, '../node_modules'), dir) ? undefined : readManifest(dir)
  if (!manifest) {
    const remedy = `Run \`dsh plugin add ${bundle} --profile ${profile.name}\`, or take it out of \`dsh.profile.bundles\`.`
    fail(source, `The bundle ${bundle} is neither part of Keel nor installed in this profile. ${remedy}`)
  }
  const patch = manifest.dsh?.bundle?.patch
  if (typeof patch !== 'string')
    fail(source, `${bundle} is not a bundle: its package.json has no \`dsh.bundle.patch\`.`)
  return resolve(dir, patch)
}

function firstUse(home: string, name: string): Manifest {
  if (!STOCK_PROFILES.has(name)) {
    const profiles = listProfiles(home)
    const hint = didYouMean(name, profiles) || ` The profiles are ${profiles.join(', ')}.`
    fail(undefined, `There is no profile "${name}" in ${join(home, 'profiles')}.${hint}`)
  }
  try {
    createProfile(home, name)
  } catch {
    // A stock profile works without its files, so a read-only home can still boot.
  }
  return newManifest(name)
}

function newManifest(name: string): Manifest & { private: true } {
  const bundles = STOCK_PROFILES.get(name) ?? [BASE]
  return { name: `dsh-profile-${name}`, private: true, dependencies: {}, dsh: { profile: { bundles } } }
}
