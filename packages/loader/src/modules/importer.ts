import { createRequire } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import { HarnessError } from '@dsh-keel/dsh-common'
import { readManifest } from '../config/manifest.ts'
import type { Installation } from '../installation.ts'
import { displayPath } from '../problems.ts'
import { rowSpecifier } from './hooks.ts'
import { findModulesDir, findSourceFile, isPath, isSelfReference, packageNameOf } from './packages.ts'
import { ProcessHooks } from './process-hooks.ts'
import { canonicalName, isInstallationScope, isInstalledModule } from './table.ts'

const OPTIONAL_PACKAGE = /^@dsh-keel\/dsh-(otel|session-persistence-postgres|temporal)(?=\/|$)/

export interface ImportedModule {
  readonly exports: object
  /** The file that was imported and all that it has imported so far. Empty for a module of the installation. */
  files(): string[]
}

/** Imports plugins so that they share the installation's modules. */
export class Importer {
  readonly installation: Installation
  readonly #home: string
  readonly #userHome: string
  readonly #hooks: ProcessHooks

  /** @param userHome What `~` stands for in a module's name. Without it, `~` is an ordinary name. */
  constructor(installation: Installation, home: string, userHome = '~') {
    this.installation = installation
    this.#home = home
    this.#userHome = userHome
    this.#hooks = ProcessHooks.of(installation, home)
  }

  /** Whether the name is one of the installation's modules. */
  provides(name: string): boolean {
    return isInstalledModule(name, this.installation)
  }

  /**
   * @param name A package, a file, or a folder that holds a package.
   * @param dirs Where to look, in order.
   * @param revision A number not used before evaluates the plugin's own files again.
   */
  async import(name: string, dirs: readonly string[] = ['.'], revision = 0): Promise<ImportedModule> {
    if (this.provides(name)) return { exports: this.installation.load(canonicalName(name)), files: () => [] }
    const specifier = rowSpecifier(...locate(name, this.#foldersFor(name, dirs), this.#userHome), revision, this.#home)
    await this.installHooks()
    const files = (): string[] => this.#hooks.reachable(specifier)
    try {
      return { exports: await this.installation.import(specifier), files }
    } catch (error) {
      const { explainImportError } = await import('./import-error.ts')
      throw explainImportError(error, files(), this.installation)
    }
  }

  /** Keel's own optional packages are installed beside `dsh`, so that every profile and subcommand finds them. */
  #foldersFor(name: string, dirs: readonly string[]): string[] {
    const folders = dirs.map((dir) => resolve(dir))
    const [packageName, short] = OPTIONAL_PACKAGE.exec(name) ?? []
    if (!short) return folders
    const { dist, version } = this.installation
    const inCheckout = resolve(dist, '../../../packages', short)
    if (isSelfReference(name, inCheckout)) return [inCheckout]
    const found = [dist, ...folders].find((dir) => findModulesDir(name, dir))
    if (found) return [found]
    const message = `The package ${packageName} is not installed. Run \`npm install --global ${packageName}@${version}\`, or leave out --global where dsh is a dependency of a project.`
    throw new HarnessError(message, 'PLUGIN_NOT_FOUND')
  }

  /** Every file outside the installation that a plugin has imported, whichever host of this process it belongs to. */
  files(): string[] {
    return this.#hooks.files()
  }

  /** Lets CommonJS files be evaluated again. ES modules need a new revision instead. */
  forget(files: readonly string[]): void {
    const { cache } = createRequire(import.meta.url)
    for (const file of files) delete cache[file]
  }

  /** Gives this process the installation's module resolution and TypeScript support. `import` does so when needed. */
  installHooks(): Promise<void> {
    return this.#hooks.install(this.#home)
  }
}

/** What to ask Node for, and from which folder. */
function locate(name: string, dirs: readonly string[], userHome: string): [specifier: string, dir: string] {
  const path = name.startsWith('file:') ? fileURLToPath(name) : expandTilde(name, userHome)
  if (!isPath(path)) {
    const dir = dirs.find((candidate) => findModulesDir(name, candidate))
    if (!dir && findSourceFile(join(dirs[0]!, name))) {
      throw new HarnessError(`"${name}" is read as a package. For the file, write "./${name}".`, 'PLUGIN_NOT_FOUND')
    }
    // Two kinds of name need no `node_modules` folder: Node resolves a package's own name from inside that package, and
    // for an unknown name in Keel's or upstream's scope the module hooks give the better error.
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
