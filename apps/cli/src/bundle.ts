// The entry of `dist/keel.cjs`, which holds the CLI and the workspace, less what `scripts/split.ts` moves out.
import { resolveDshHome } from '@dsh-keel/dsh-common/home-paths'
import { Importer } from '@dsh-keel/dsh-loader'
import { installation } from './installation.ts'
import { installPolyfills } from './polyfills.ts'

export { main } from './main.ts'

installPolyfills()

/** What the launcher hands to the bundle. */
export interface Launcher {
  readonly build: string
  /** The folder of the built files. */
  readonly dist: string
  import(specifier: string): Promise<object>
  /** The exports of one of the bundle's two files, which is evaluated the first time. */
  evaluate(file: string): object
  /** Saves the code compiled so far, unless the cache already covers this kind of run. */
  saveCodeCache(kind: string): void
}

export interface Bundle {
  main(argv: readonly string[]): void
  load(name: string): object
  register(): Promise<void>
}

/** Serves the generated files that plugins import. */
export function load(name: string): object {
  return installation.load(name)
}

/** Gives a process that is not `dsh` its module resolution and TypeScript support. */
export function register(): Promise<void> {
  return new Importer(installation, resolveDshHome()).installHooks()
}
