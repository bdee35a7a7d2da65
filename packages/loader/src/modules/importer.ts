import Module, { createRequire } from 'node:module'
import { dirname, join, resolve, sep } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { expandHomePath } from '@dsh-keel/dsh-common/home-paths'
import { HarnessError } from '@dsh-keel/dsh-common'
import { readManifest } from '../config/manifest.ts'
import type { Installation } from '../installation.ts'
import { displayPath } from '../problems.ts'
import { ModuleHooks, rowSpecifier, type HookOptions, type ImportEdge, type Loaded, type Resolved } from './hooks.ts'
import { findModulesDir, findSourceFile, isPath, isSelfReference, packageNameOf } from './packages.ts'
import { canonicalName, isInstallationScope } from './table.ts'

export interface ImportedModule {
  readonly exports: object
  /** The file that was imported and all that it has imported so far. Empty for a module of the installation. */
  files(): string[]
}

interface HookContext {
  parentURL?: string
  format?: string | null
  conditions?: Iterable<string>
}

/** `module.registerHooks`, which Node has from 22.15. */
type RegisterHooks = (hooks: {
  resolve(
    specifier: string,
    context: HookContext,
    next: (specifier: string, context: HookContext) => Resolved,
  ): Resolved
  load(url: string, context: HookContext, next: (url: string, context: HookContext) => Loaded): Loaded
}) => void

/** Imports plugins so that they share the installation's modules. Hooks are process-wide: make only one. */
export class Importer {
  readonly installation: Installation
  readonly #options: HookOptions
  readonly #imports = new Map<string, Set<string>>()
  #hooked: Promise<void> | undefined
  #collect: (() => void) | undefined

  constructor(installation: Installation, home: string) {
    this.installation = installation
    this.#options = { home, build: installation.build, files: installation.files }
  }

  /** Whether the name is one of the installation's modules. */
  provides(name: string): boolean {
    return Object.hasOwn(this.installation.files, canonicalName(name))
  }

  /**
   * @param name A package, a file, or a folder that holds a package.
   * @param dirs Where to look, in order.
   * @param revision A number not used before evaluates the plugin's own files again.
   */
  async import(name: string, dirs: readonly string[] = [process.cwd()], revision = 0): Promise<ImportedModule> {
    if (this.provides(name)) return { exports: this.installation.load(canonicalName(name)), files: () => [] }
    const specifier = rowSpecifier(...locate(name, dirs), revision)
    await this.installHooks()
    const files = (): string[] => this.#reachable(specifier)
    try {
      return { exports: await this.installation.import(specifier), files }
    } catch (error) {
      const { explainImportError } = await import('./import-error.ts')
      throw explainImportError(error, files(), this.installation)
    }
  }

  /** Every file outside the installation that has been imported through the hooks. */
  files(): string[] {
    this.#collect?.()
    return [...new Set([...this.#imports.values()].flatMap((files) => [...files]))]
  }

  /** Lets CommonJS files be evaluated again. ES modules need a new revision instead. */
  forget(files: readonly string[]): void {
    const { cache } = createRequire(import.meta.url)
    for (const file of files) delete cache[file]
  }

  /** Done on the first import of a third-party plugin, since on Node 20 it starts a thread. */
  installHooks(): Promise<void> {
    return (this.#hooked ??= this.#install())
  }

  async #install(): Promise<void> {
    const hooks = new ModuleHooks(this.#options, (edge) => this.#record(edge))
    hooks.patchRequire()
    const { registerHooks } = Module as { registerHooks?: RegisterHooks }
    if (registerHooks) {
      const isRequire = ({ conditions = [] }: HookContext): boolean => [...conditions].includes('require')
      return registerHooks({
        resolve(request, context, next) {
          if (isRequire(context)) return next(request, context)
          const { result, specifier, parentURL, finish } = hooks.resolve(request, context.parentURL)
          return result ?? finish(next(specifier, { ...context, parentURL }))
        },
        load: (url, context, next) =>
          (isRequire(context) ? undefined : hooks.load(url, context.format)) ?? next(url, context),
      })
    }

    const { MessageChannel, receiveMessageOnPort } = await import('node:worker_threads')
    const { port1, port2 } = new MessageChannel()
    const data = { ...this.#options, port: port2 }
    Module.register(pathToFileURL(this.installation.hooksFile), { data, transferList: [port2] })
    this.#collect = () => {
      for (let next; (next = receiveMessageOnPort(port1));) this.#record(next.message)
    }
  }

  #record([parent, file]: ImportEdge): void {
    if (file.startsWith(dirname(this.installation.hooksFile) + sep)) return
    this.#imports.set(parent, (this.#imports.get(parent) ?? new Set<string>()).add(file))
  }

  #reachable(specifier: string): string[] {
    this.#collect?.()
    const files = new Set(this.#imports.get(specifier))
    for (const file of files) for (const imported of this.#imports.get(file) ?? []) files.add(imported)
    return [...files]
  }
}

/** What to ask Node for, and from which folder. */
function locate(name: string, dirs: readonly string[]): [specifier: string, dir: string] {
  const path = name.startsWith('file:') ? fileURLToPath(name) : expandHomePath(name)
  if (!isPath(path)) {
    const dir = dirs.find((candidate) => findModulesDir(name, candidate))
    if (!dir && findSourceFile(join(dirs[0]!, name))) {
      throw new HarnessError(`"${name}" is read as a package. For the file, write "./${name}".`, 'PLUGIN_NOT_FOUND')
    }
    // The hooks explain a name in the installation's scopes, and Node finds a package from inside itself.
    const home = dir ?? dirs.find((candidate) => isSelfReference(name, candidate))
    if (home || isInstallationScope(name)) return [name, home ?? dirs[0]!]
    const message = `The package ${packageNameOf(name)} is not installed. Run \`dsh plugin add ${packageNameOf(name)}\`.`
    throw new HarnessError(message, 'PLUGIN_NOT_FOUND')
  }
  const candidates = [...new Set(dirs.map((dir) => resolve(dir, path)))]
  for (const candidate of candidates) {
    const manifest = readManifest(candidate)
    if (manifest?.name && manifest.exports) return [manifest.name, candidate]
    const file = findSourceFile(join(candidate, manifest?.main ?? ''))
    if (file) return [pathToFileURL(file).href, dirname(file)]
    if (manifest?.main) {
      const message = `${displayPath(candidate)} lacks its entry file ${manifest.main}. Build it first.`
      throw new HarnessError(message, 'PLUGIN_NOT_FOUND')
    }
  }
  throw new HarnessError(`There is no file ${candidates.map(displayPath).join(' or ')}.`, 'PLUGIN_NOT_FOUND')
}
