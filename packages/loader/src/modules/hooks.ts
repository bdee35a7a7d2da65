import { readFileSync } from 'node:fs'
import Module, { isBuiltin } from 'node:module'
import { dirname, join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { compileFunction } from 'node:vm'
import { HarnessError, isInside } from '@dsh-keel/dsh-common'
import { DerivedCache } from '../cache.ts'
import { findModulesDir, findSourceFile, isPath, isSelfReference, packageNameOf } from './packages.ts'
import { canonicalName, isInstallationScope, nearestModule } from './table.ts'
import { compileTypeScript, TYPESCRIPT_FILE } from './typescript.ts'

/** Plain data, since it may cross to another thread. */
export interface HookOptions {
  readonly home: string
  readonly build: string
  readonly files: Readonly<Record<string, string>>
}

/** A file that was imported, and the file or row that asked for it. */
export type ImportEdge = readonly [parent: string, file: string]

export interface Resolved {
  url: string
  format?: string | null
  shortCircuit?: boolean
}

/**
 * Unless `result` is set, pass `specifier` and `parentURL` to Node, and its answer to `finish`.
 * There are two halves because Node's part is synchronous on the main thread and not on the hooks thread.
 */
export interface Resolution {
  readonly result: { url: string; shortCircuit: boolean } | undefined
  readonly specifier: string
  readonly parentURL: string | undefined
  finish<T extends Resolved>(resolved: T): T
}

export interface Loaded {
  format: 'module'
  source: string
  shortCircuit: true
}

const ROW_PREFIX = 'dsh-row:'
const REVISION = 'dsh-revision'

/** A specifier that asks the hooks for `name` as seen from `dir`. Each revision is a fresh copy of the plugin. */
export function rowSpecifier(name: string, dir: string, revision: number, home: string): string {
  return ROW_PREFIX + encodeURIComponent(JSON.stringify([name, dir, revision, home]))
}

/** How plugins and their imports are found and compiled. The same rules serve `import` on any thread, and `require`. */
export class ModuleHooks {
  readonly #options: HookOptions
  /** The `profiles` folder of every home that has imported a plugin. */
  readonly #profileRoots = new Set<string>()
  /** Where the compiled code of each file is kept: in the home of the host that imported it. */
  readonly #caches = new Map<string, DerivedCache>()
  #latestCache!: DerivedCache
  readonly #record: (edge: ImportEdge) => void

  constructor(options: HookOptions, record: (edge: ImportEdge) => void) {
    this.#options = options
    this.#record = record
    this.useHome(options.home)
  }

  useHome(home: string): void {
    this.#profileRoots.add(join(home, 'profiles'))
    this.#latestCache = new DerivedCache({ dir: join(home, 'cache'), build: this.#options.build })
  }

  resolve(text: string, importerURL: string | undefined): Resolution {
    const request = readRequest(text, importerURL)
    const { parent, parentURL, dir, revision } = request
    let { specifier } = request
    if (request.home) this.useHome(request.home)
    const cache = this.#cacheOf(parent ?? '')
    const own = this.#ownFile(specifier, dir)
    if (dir && isPath(specifier) && !/[?#]/.test(specifier)) {
      const file = findSourceFile(fileURLToPath(new URL(specifier, parentURL)), parent)
      if (file) specifier = pathToFileURL(file).href
    }
    const finish = <T extends Resolved>(resolved: T): T => {
      if (!resolved.url.startsWith('file:')) return resolved
      this.#caches.set(fileURLToPath(resolved.url), cache)
      if (parent) this.#record([parent, fileURLToPath(resolved.url)])
      if (!revision) return resolved
      const url = new URL(resolved.url)
      url.searchParams.set(REVISION, revision)
      return { ...resolved, url: url.href }
    }
    const result = own === undefined ? undefined : { url: pathToFileURL(own).href, shortCircuit: true }
    return { result, specifier, parentURL, finish }
  }

  /** The source of a module that Node would not load by itself. */
  load(url: string, format: string | null | undefined): Loaded | undefined {
    if (!url.startsWith('file:')) return undefined
    const file = fileURLToPath(url)
    const module = (source: string): Loaded => ({ format: 'module', source, shortCircuit: true })
    if (TYPESCRIPT_FILE.test(file)) {
      const source = file.endsWith('.cts') ? undefined : compileTypeScript(file, 'module', this.#cacheOf(file))
      if (source !== undefined && !isCommonJs(source)) return module(source)
      return module(
        `import { createRequire } from 'node:module'\nexport default createRequire(import.meta.url)(${JSON.stringify(file)})`,
      )
    }
    // Node warns about such a file in a package without "type", and refuses it in one of type "commonjs".
    if (!file.endsWith('.js') || format === 'module') return undefined
    const source = readFileSync(file, 'utf8')
    return isModuleSyntax(source) ? module(source) : undefined
  }

  /** Applies the same rules to `require` and `require.resolve`, which not every version of Node passes to hooks. */
  patchRequire(): void {
    const loader = Module as unknown as CommonJsLoader
    const resolveFilename = loader._resolveFilename
    loader._resolveFilename = (request, parent, ...rest) => {
      const dir = parent?.filename ? dirname(parent.filename) : undefined
      const own = this.#ownFile(request, dir)
      if (own) return own.replace(/\.mjs$/, '.cjs')
      const fromTypeScript = dir && request.startsWith('.') && TYPESCRIPT_FILE.test(parent!.filename!)
      const file = resolveFilename.call(
        loader,
        (fromTypeScript && findSourceFile(join(dir, request), parent!.filename!)) || request,
        parent,
        ...rest,
      )
      if (dir && !isBuiltin(file)) this.#record([parent!.filename!, file])
      return file
    }
    for (const extension of ['.ts', '.cts']) {
      loader._extensions[extension] = (module, file) =>
        module._compile(compileTypeScript(file, 'commonjs', this.#cacheOf(file)), file, 'commonjs')
    }
  }

  #cacheOf(file: string): DerivedCache {
    return this.#caches.get(file) ?? this.#latestCache
  }

  /**
   * The installation's file for a specifier, whatever copies lie near the plugin. Its copies of zod and yaml
   * serve only a plugin that has none of its own.
   * @throws if the name is in upstream's or Keel's scope and nothing provides it.
   */
  #ownFile(specifier: string, dir: string | undefined): string | undefined {
    const { files } = this.#options
    const name = canonicalName(specifier)
    if (Object.hasOwn(files, name)) return files[name]
    if (!dir || isPath(specifier) || isBuiltin(specifier) || /^(?:#|\w+:)/.test(specifier)) return undefined

    const roots = [...this.#profileRoots]
    const isOurScope = isInstallationScope(specifier)
    const fallback = files[`@dsh-keel/dsh/fallback/${specifier}`]
    if (!isOurScope && !fallback && !roots.some((root) => isInside(root, dir))) return undefined
    const found = findModulesDir(specifier, dir)
    // An upstream installation links its own packages there, and they would load a second copy of Cordis.
    const isUpstreams = roots.some((root) => found === join(root, 'node_modules'))
    if (fallback && (!found || isUpstreams)) return fallback
    if (!isUpstreams && (found || !isOurScope || isSelfReference(specifier, dir))) return undefined
    const nearest = nearestModule(specifier, Object.keys(files))
    const message = isOurScope
      ? `Keel does not provide ${specifier}, and no package of that name is installed near the plugin.${nearest ? ` Did you mean "${nearest}"?` : ''}`
      : `Cannot find package '${packageNameOf(specifier)}'. Add it to the plugin's dependencies.`
    throw new HarnessError(message, 'ERR_MODULE_NOT_FOUND')
  }
}

interface Request {
  readonly specifier: string
  readonly parentURL?: string
  /** The importing file, or the row's specifier. */
  readonly parent?: string
  readonly dir?: string
  /** Set for a row: the home of the host that wants it. */
  readonly home?: string
  readonly revision?: string | null
}

function readRequest(specifier: string, parentURL: string | undefined): Request {
  if (specifier.startsWith(ROW_PREFIX)) {
    const [name, dir, revision, home] = JSON.parse(decodeURIComponent(specifier.slice(ROW_PREFIX.length)))
    const folderURL = pathToFileURL(join(dir, '/')).href
    return {
      specifier: name,
      parentURL: folderURL,
      parent: specifier,
      dir,
      home,
      revision: revision ? String(revision) : null,
    }
  }
  if (!parentURL?.startsWith('file:')) return { specifier, parentURL }
  const parent = fileURLToPath(parentURL)
  // A plugin's own files are evaluated again with it, but not the packages that it uses.
  const revision = isPath(specifier) ? new URL(parentURL).searchParams.get(REVISION) : null
  return { specifier, parentURL, parent, dir: dirname(parent), revision }
}

interface CommonJsLoader {
  _resolveFilename(request: string, parent: { filename: string | null } | undefined, ...rest: unknown[]): string
  _extensions: Record<
    string,
    (module: { _compile(code: string, file: string, format: string): void }, file: string) => void
  >
}

function isCommonJs(source: string): boolean {
  return /\b(?:module\.exports|exports\.\w+)\s*=/.test(source) && !isModuleSyntax(source)
}

/** The word `import` or `export` could be inside a string, so a match is confirmed by having V8 parse the file. */
function isModuleSyntax(source: string): boolean {
  if (!/(?:^|[;}])\s*(?:import|export)[\s{*'"]/m.test(source)) return false
  try {
    compileFunction(source)
    return false
  } catch {
    return true
  }
}
