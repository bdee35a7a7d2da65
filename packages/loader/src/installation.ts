import type { ParsedYaml } from './config/document.ts'
import type { Role } from './config/manifest.ts'

/** What a running `dsh` brings with it. */
export interface Installation {
  readonly version: string
  /** The folder of the built files. */
  readonly dist: string
  /** Identifies the build, so that caches of another are not used. */
  readonly build: string
  /**
   * The file for each module that plugins can import, by Keel's name for it.
   * Beside each `.mjs` lies a `.cjs` of the same name for `require`.
   */
  readonly files: Readonly<Record<string, string>>
  /** What each of `files` declares about itself. */
  readonly roles?: Readonly<Record<string, Role>>
  /** The patch files of each stock bundle, already parsed. */
  readonly bundles: Readonly<Record<string, readonly (ParsedYaml & { readonly file: string })[]>>
  /** A build of `@dsh-keel/dsh-loader/hooks`, for versions of Node that run module hooks on another thread. */
  readonly hooksFile: string
  /** The folders whose code the next run will execute, which the sandbox protects. */
  folders(): readonly string[]
  /** Returns the exports of one of `files`. */
  load(name: string): object
  /** Node's own `import()`, which code restored from a V8 cache cannot use. */
  import(specifier: string): Promise<object>
}
