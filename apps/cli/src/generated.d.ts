/** Written by `scripts/build.ts`. Paths are relative to `dist`. */
declare module 'keel:generated' {
  export const launcher: import('./bundle.ts').Launcher
  export const version: string
  /** The packages that are installed beside the CLI rather than bundled. */
  export const dependencies: string[]
  export const files: Record<string, string>
  export const roles: import('@dsh-keel/dsh-loader').Installation['roles']
  export const bundles: import('@dsh-keel/dsh-loader').Installation['bundles']
  export const modules: Record<string, () => object>
}
