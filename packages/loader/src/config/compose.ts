import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { DerivedCache } from '../cache.ts'
import type { Installation } from '../installation.ts'
import { canonicalName, isInstalledModule } from '../modules/table.ts'
import { BootError, describeProblem, displayPath, fail, Origin, type Problem } from '../problems.ts'
import { readDocument, readText, type Document } from './document.ts'
import { RowList } from './patch.ts'
import { bundlePatchFile, listProfiles, openProfile, profileDir, type Profile } from './profile.ts'
import { roleOf } from './roles.ts'
import { allRows, labelOf, type Layer, type LayerKind, type Row } from './rows.ts'
import { applySettings } from './settings.ts'

export interface ComposeOptions {
  readonly home: string
  readonly installation: Pick<Installation, 'build' | 'bundles' | 'files' | 'roles'>
  /** Where relative paths start. By default, the process's folder. */
  readonly cwd?: string
  /** A profile by name, or a flat wiring by path. A flat wiring takes nothing from the home. */
  readonly base: { readonly profile: string } | { readonly config: string }
  /** The project's own files that the user has trusted. Each applies after the home's file of its kind. */
  readonly project?: { readonly patches: readonly string[]; readonly settings: readonly string[] }
  /** Patch files, applied last and in order. */
  readonly patches?: readonly string[]
  /** Leave out the third-party rows of the profile and the home. */
  readonly safe?: boolean
  /** Stop after the profile's bundles. */
  readonly bundlesOnly?: boolean
}

/** The rows to boot. Nothing has been imported or evaluated yet. */
export interface Composition {
  readonly profile: string | undefined
  /** Where bare module names resolve from: the profile's folder, or the flat wiring's. */
  readonly baseDir: string
  readonly rows: readonly Row[]
  /** The files that it was made from, and those that would count if they existed. */
  readonly files: readonly string[]
  readonly problems: readonly Problem[]
}

/**
 * Applies the layers in order: bundles, the profile's patch, the home's patch, the project's, each extra patch.
 * @throws BootError for a file that cannot be read. Mistakes in entries are returned as `problems`.
 */
export function compose(options: ComposeOptions): Promise<Composition> {
  return new Composer(options).compose()
}

/** Whether a safe start leaves the row out. */
export function isThirdParty(row: Row, installation: Pick<Installation, 'files'>): boolean {
  const { kind } = row.layer
  return kind === 'bundle' || (kind === 'home' && !isInstalledModule(row.name, installation))
}

class Composer {
  readonly #options: ComposeOptions
  readonly #cache: DerivedCache
  readonly #list: RowList
  readonly #files: string[] = []

  constructor(options: ComposeOptions) {
    const { home, base, installation, safe } = options
    this.#options = options
    this.#cache = new DerivedCache({ dir: join(home, 'cache'), build: installation.build })
    const profileDirs = 'profile' in base ? [profileDir(home, base.profile)] : []
    this.#list = new RowList(
      (name, file) => roleOf(name, installation, [...profileDirs, dirname(file)]),
      (row) => !!safe && isThirdParty(row, installation),
    )
  }

  async compose(): Promise<Composition> {
    const { home, cwd = '.', base, project, patches = [], bundlesOnly } = this.#options
    const { rows, problems } = this.#list
    const profile = 'profile' in base ? openProfile(home, base.profile) : undefined
    const baseDir =
      'config' in base ? await this.#addWiring(resolve(cwd, base.config)) : await this.#addProfile(profile!)

    if (!bundlesOnly) {
      for (const file of project?.patches ?? [])
        this.#list.applyPatch(await this.#require(file), fileLayer('home', file))
      for (const file of patches.map((patch) => resolve(cwd, patch))) {
        this.#list.applyPatch(await this.#require(file), fileLayer('command-line', file))
      }
      for (const file of profile ? [join(home, 'settings.yaml'), ...(project?.settings ?? [])] : []) {
        const settings = await this.#read(file)
        if (settings) problems.push(...applySettings(rows, settings, () => this.#hasPlugins()))
      }
    }
    if (this.#options.safe) problems.push(safeNotice(rows))
    return { profile: profile?.name, baseDir, rows, files: this.#files, problems }
  }

  #hasPlugins(): boolean {
    const { home, installation } = this.#options
    if (allRows(this.#list.rows).some(({ name }) => !isInstalledModule(name, installation))) return true
    // Another profile's broken manifest is reported when that profile starts.
    return listProfiles(home).some((name) =>
      /"dependencies":\s*\{\s*"/.test(readText(join(profileDir(home, name), 'package.json')) ?? ''),
    )
  }

  async #addWiring(file: string): Promise<string> {
    this.#list.addRows(await this.#require(file), fileLayer('command-line', file))
    return dirname(file)
  }

  async #addProfile(profile: Profile): Promise<string> {
    this.#files.push(join(profile.dir, 'package.json'))
    const stockFiles = new Set<string>()
    for (const name of profile.bundles) {
      const { bundles } = this.#options.installation
      const stock = Object.hasOwn(bundles, canonicalName(name)) ? bundles[canonicalName(name)] : undefined
      if (!stock) await this.#addBundle(profile, name)
      for (const { file, value, lines } of stock ?? []) {
        if (stockFiles.has(file)) continue
        stockFiles.add(file)
        this.#list.applyPatch({ value, origin: new Origin(file, lines) }, { kind: 'stock', label: name })
      }
    }
    for (const dir of this.#options.bundlesOnly ? [] : [profile.dir, this.#options.home]) {
      const file = join(dir, 'cordis.patch.yml')
      const patch = await this.#read(file)
      if (patch) this.#list.applyPatch(patch, fileLayer('home', file))
    }
    return profile.dir
  }

  /** A broken third-party bundle must not stop the safe start that is meant to get around it. */
  async #addBundle(profile: Profile, name: string): Promise<void> {
    const { problems } = this.#list
    const first = problems.length
    try {
      this.#list.applyPatch(await this.#require(bundlePatchFile(profile, name)), { kind: 'bundle', label: name })
    } catch (error) {
      if (!(error instanceof BootError)) throw error
      problems.push(...error.problems)
    }
    for (const problem of problems.splice(first)) {
      const skipped: Problem = {
        severity: 'warning',
        message: `--safe skipped a part of ${name}: ${describeProblem(problem)}`,
      }
      problems.push(this.#options.safe && problem.severity === 'error' ? skipped : { ...problem, avoidable: true })
    }
  }

  async #read(file: string): Promise<Document | undefined> {
    this.#files.push(file)
    return existsSync(file) ? readDocument(file, this.#cache) : undefined
  }

  async #require(file: string): Promise<Document> {
    return (await this.#read(file)) ?? fail(displayPath(file), 'There is no such file.')
  }
}

function fileLayer(kind: LayerKind, file: string): Layer {
  return { kind, label: displayPath(file) }
}

function safeNotice(rows: readonly Row[]): Problem {
  const skipped = allRows(rows).filter((row) => row.skipped === 'safe')
  const names = skipped.map((row) => `${labelOf(row)} (${row.origin})`).join(', ')
  return {
    severity: 'warning',
    message: names ? `--safe skipped ${names}.` : '--safe found no third-party rows to skip.',
  }
}

/** Rows made by a program rather than read from a file. `label` stands for the file in messages. */
export function makeRows(
  entries: readonly object[],
  label: string,
  { cwd = '.', installation = {} }: { cwd?: string; installation?: Pick<Installation, 'roles'> } = {},
): Row[] {
  const list = new RowList((name) => roleOf(name, installation, []))
  list.addRows({ value: entries, origin: new Origin(resolve(cwd, label), {}) }, { kind: 'command-line', label })
  if (list.problems.length) throw new BootError(list.problems)
  return list.rows
}
