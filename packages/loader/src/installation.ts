import type { ParsedYaml } from './config/document.ts'

/** What a running `dsh` brings with it. */
export interface Installation {
  /** Identifies the build, so that caches of another are not used. */
  readonly build: string
  /**
   * The file for each module that plugins can import, by Keel's name for it.
   * Beside each `.mjs` lies a `.cjs` of the same name for `require`.
   */
  readonly files: Readonly<Record<string, string>>
  /** The patch files of each stock bundle, already parsed. */
  readonly bundles: Readonly<Record<string, readonly (ParsedYaml & { readonly file: string })[]>>
  /** A build of `@dsh-keel/dsh-loader/hooks`, for versions of Node that run module hooks on another thread. */
  readonly hooksFile: string
  /** Returns the exports of one of `files`. */
  load(name: string): object
  /** Node's own `import()`, which code restored from a V8 cache cannot use. */
  import(specifier: string): Promise<object>
}
