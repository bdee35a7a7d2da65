// Changes the packages of profiles, wholly or not at all.
import {
  copyFileSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { errorCode, usageError } from '@dsh-keel/dsh-common'
import type { HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { createProfile, openProfile, profileDir, type Profile } from '@dsh-keel/dsh-loader'

/** Those of a headless run, the chat and the page. */
const DEFAULT_PROFILES = ['headless', 'terminal', 'web']

export interface PackageChange {
  readonly name: string
  /** The folder to move in, and how to record it. Without it the package is removed. */
  readonly add?: { readonly dir: string; readonly source: string; readonly isBundle: boolean }
}

export function profileNames({ flags }: Cli): string[] {
  if (flags.config || flags.patches)
    throw usageError('Packages belong to a profile, so --config and --patch do not apply. Use --profile NAME.')
  return flags.profile === undefined ? DEFAULT_PROFILES : [flags.profile]
}

/** As in `the profiles "headless" and "web"`. */
export function describeProfiles(names: readonly string[]): string {
  const quoted = names.map((name) => `"${name}"`)
  return names.length === 1
    ? `the profile ${quoted[0]}`
    : `the profiles ${quoted.slice(0, -1).join(', ')} and ${quoted.at(-1)}`
}

/** The profile with a package's changes made. A package that is already there keeps its place among the bundles. */
export function manifestAfter({ manifest, bundles }: Profile, changes: readonly PackageChange[]): Profile['manifest'] {
  const dependencies = new Map(Object.entries(manifest.dependencies ?? {}))
  const applied = new Set(bundles)
  for (const { name, add } of changes) {
    if (add) dependencies.set(name, add.source)
    else dependencies.delete(name)
    if (add?.isBundle) applied.add(name)
    else applied.delete(name)
  }
  const dsh = { ...manifest.dsh, profile: { ...manifest.dsh?.profile, bundles: [...applied] } }
  return { ...manifest, dependencies: Object.fromEntries(dependencies), dsh }
}

/**
 * Swaps package folders and then the manifest, and undoes it all on a failure. Other packages are not touched,
 * whoever installed them. It is synchronous, so no signal is handled halfway.
 */
export function commit(home: string, changesByProfile: ReadonlyMap<string, readonly PackageChange[]>): void {
  const undo: (() => void)[] = []
  try {
    const leftovers = [...changesByProfile].map(([name, changes]) => swap(home, name, changes, undo))
    undo.length = 0
    leftovers.forEach(erase)
  } catch (error) {
    for (const step of undo.reverse()) step()
    throw error
  }
}

/** Changes one profile, notes in `undo` how to take each step back, and returns the folder that holds what it replaced. */
function swap(home: string, name: string, changes: readonly PackageChange[], undo: (() => void)[]): string {
  const dir = profileDir(home, name)
  const makeDir = (path: string): void => {
    const first = mkdirSync(path, { recursive: true })
    if (first) undo.push(() => erase(first))
  }
  makeDir(dir)
  const before = readdirSync(dir)
  undo.push(() => readdirSync(dir).forEach((file) => before.includes(file) || erase(join(dir, file))))
  const file = join(dir, 'package.json')
  if (!existsSync(file)) createProfile(home, name)
  const manifest = manifestAfter(openProfile(home, name), changes)
  const previous = mkdtempSync(join(dir, '.dsh-previous-'))

  for (const [index, change] of changes.entries()) {
    const [target, kept] = [join(dir, 'node_modules', change.name), join(previous, String(index))]
    if (lstatSync(target, { throwIfNoEntry: false })) {
      renameSync(target, kept)
      undo.push(() => renameSync(kept, target))
    }
    if (!change.add) continue
    makeDir(dirname(target))
    undo.push(() => erase(target))
    move(change.add.dir, target)
  }
  const [oldFile, newFile] = [join(previous, 'old.json'), join(previous, 'new.json')]
  copyFileSync(file, oldFile)
  writeFileSync(newFile, `${JSON.stringify(manifest, null, 2)}\n`, { flush: true })
  renameSync(newFile, file)
  undo.push(() => renameSync(oldFile, file))
  return previous
}

function erase(path: string): void {
  rmSync(path, { recursive: true, force: true })
}

function move(from: string, to: string): void {
  try {
    renameSync(from, to)
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error
    cpSync(from, to, { recursive: true, verbatimSymlinks: true })
  }
}
