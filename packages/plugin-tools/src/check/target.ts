// Turns the paths on the command line into rows of a tree.
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { dirname, join, resolve, sep } from 'node:path'
import { isInside, usageError } from '@dsh-keel/dsh-common'
import type { HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { allRows, compose, statOf, type Composition, type Row, type Tree } from '@dsh-keel/dsh-loader'
import { bundlePatchOf, isBuiltByDsh, isPackageName, readPackage } from '../manifest.ts'

export type Entry = Tree['entries'][number]

/** The files that the checked rows have loaded. */
export interface PluginFiles {
  readonly own: ReadonlySet<string>
  readonly libraries: ReadonlySet<string>
}

export interface Target {
  readonly composition: Composition
  /** The rows to check. The others are their surroundings. */
  readonly rows: readonly Row[]
}

/** It has every stock service, storage included. */
const FULLEST_PROFILE = 'terminal'

/**
 * The stock rows, the patches and the plugins. A bundle brings its own rows, and a row of a patch that names
 * one of the paths is checked with its config. Installed plugins take part only if `--profile` asks for them.
 */
export async function composeTarget(cli: Cli, words: readonly string[], config: unknown): Promise<Target> {
  const { flags, installation } = cli
  const { home } = cli.places
  const paths = words.map((word) => {
    if (!existsSync(word)) throw usageError(`There is no file or folder ${word}.`)
    return realpathSync(word)
  })
  const folders = paths.filter((path) => statOf(path)?.isDirectory())
  const bundles = folders.flatMap((dir) => {
    const patch = bundlePatchOf(readPackage(dir))
    return patch === undefined ? [] : resolve(dir, patch)
  })
  const safe = flags.safe || !(flags.profile ?? flags.config)
  const base = flags.config ? { config: flags.config } : { profile: flags.profile ?? FULLEST_PROFILE }
  const composed = await compose({ home, installation, base, safe, patches: [...bundles, ...(flags.patches ?? [])] })

  const locateAll = (rows: readonly Row[]): Row[] =>
    rows.map((row) => ({ ...row, name: locate(row, folders), children: row.children && locateAll(row.children) }))
  // No model is called, and a plugin may serve one of the stock providers' names itself.
  const isStockAdapter = (row: Row): boolean => row.layer.kind === 'stock' && !!row.role.providers
  const given = locateAll(composed.rows.filter((row) => !isStockAdapter(row)))
  const isFrom = (row: Row, path: string): boolean =>
    !row.children &&
    !row.skipped &&
    (bundles.includes(row.origin.file)
      ? isInside(path, row.origin.file)
      : row.name.startsWith(sep) && isInside(path, row.name))
  const unnamed = paths.filter((path) => !allRows(given).some((row) => isFrom(row, path)))
  const added = cli.makeRows(
    unnamed.map((path) => ({ name: entryOf(path) })),
    'command line',
  )

  const rows = cli.applyFlags([...given, ...added])
  const checked = allRows(rows).filter((row) => paths.some((path) => isFrom(row, path)))
  if (config !== undefined) for (const row of checked) row.overlays.push({ config, origin: '--with' })
  // The notice of a safe start is for someone who asked for one.
  const problems = composed.problems.filter(({ message }) => flags.safe || !message.startsWith('--safe'))
  const baseDir = safe && bundles.length > 0 ? standInProfile(cli, folders) : composed.baseDir
  return { composition: { ...composed, baseDir, rows, problems }, rows: checked }
}

/** A folder in which the packages look installed, for a bundle that finds its own files from `baseUrl`. */
function standInProfile(cli: Cli, folders: readonly string[]): string {
  const profile = mkdtempSync(join(tmpdir(), 'dsh-check-'))
  cli.defer(async () => rmSync(profile, { recursive: true, force: true }))
  for (const [name, folder] of new Map(folders.map((dir) => [readPackage(dir)?.name, dir]))) {
    if (typeof name !== 'string' || !isPackageName(name)) continue
    const link = join(profile, 'node_modules', name)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(folder, link, 'junction')
  }
  return profile
}

/** A row's module as a path, if it is a local file or one of the packages being checked, which are not installed. */
function locate({ name, origin }: Row, folders: readonly string[]): string {
  const local = /^[./]/.test(name) && resolve(dirname(origin.file), name)
  if (local) return existsSync(local) ? realpathSync(local) : name
  const dir = folders.find((folder) => `${name}/`.startsWith(`${readPackage(folder)?.name}/`))
  if (!dir) return name
  const subpath = name.slice(readPackage(dir)!.name!.length)
  if (!subpath) return entryOf(dir)
  try {
    return createRequire(join(dir, 'package.json')).resolve(name)
  } catch {
    return join(dir, subpath)
  }
}

/** Sources, where `lib/` would only be a copy of them that may be stale. */
function entryOf(path: string): string {
  const source = join(path, 'src/index.ts')
  return existsSync(source) && isBuiltByDsh(readPackage(path)) ? source : path
}

export function filesOf(entries: readonly Entry[]): PluginFiles {
  const [own, libraries] = [new Set<string>(), new Set<string>()]
  const packageDirOf = (file: string): string => /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? ''
  for (const entry of entries) {
    const files = entry.module?.files() ?? []
    for (const file of files) (packageDirOf(file) === packageDirOf(files[0]!) ? own : libraries).add(file)
  }
  return { own, libraries }
}
