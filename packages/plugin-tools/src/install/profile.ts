// Changes a profile's packages, wholly or not at all.
import {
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

const DEFAULT_PROFILE = 'headless'

export interface PackageChange {
  readonly name: string
  /** The folder to move in, and how to record it. Without it the package is removed. */
  readonly add?: { readonly dir: string; readonly source: string; readonly isBundle: boolean }
}

export function profileName({ flags }: Cli): string {
  if (flags.config || flags.patches)
    throw usageError('Packages belong to a profile, so --config and --patch do not apply. Use --profile NAME.')
  return flags.profile ?? DEFAULT_PROFILE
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
export function commit(home: string, name: string, changes: readonly PackageChange[]): void {
  const dir = profileDir(home, name)
  const undo: (() => void)[] = []
  const erase = (path: string): void => rmSync(path, { recursive: true, force: true })
  const makeDir = (path: string): void => {
    const first = mkdirSync(path, { recursive: true })
    if (first) undo.push(() => erase(first))
  }
  try {
    makeDir(dir)
    const before = readdirSync(dir)
    undo.push(() => readdirSync(dir).forEach((file) => before.includes(file) || erase(join(dir, file))))
    if (!existsSync(join(dir, 'package.json'))) createProfile(home, name)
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
    writeFileSync(join(previous, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`, { flush: true })
    renameSync(join(previous, 'package.json'), join(dir, 'package.json'))
    undo.length = 0
    erase(previous)
  } catch (error) {
    for (const step of undo.reverse()) step()
    throw error
  }
}

function move(from: string, to: string): void {
  try {
    renameSync(from, to)
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error
    cpSync(from, to, { recursive: true, verbatimSymlinks: true })
  }
}
