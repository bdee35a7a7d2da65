// Code that a headless run never uses goes into a second file, since start-up pays for every byte of the first.
// Each file reaches the other's modules through a table, so there is still one copy of each.
import { relative, resolve } from 'node:path'
import { isInside } from '@dsh-keel/dsh-common'
import type { Metafile, Plugin } from 'esbuild'
import { CLI_DIR, PACKAGES } from './packages.ts'

/**
 * Follows the imports from the entry of the bundle, and returns the files that a headless run may need and the files
 * just beyond them. It stops at what the CLI itself imports on demand, and at the files that a package declares lazy.
 * @param isWanted Picks, among the modules that rows and plugins can name, those that a headless run loads.
 */
export function findBootPath(
  { inputs }: Metafile,
  isWanted: (specifier: string) => boolean,
): { boot: Set<string>; beyond: Set<string> } {
  const [boot, beyond] = [new Set(['<stdin>']), new Set<string>()]
  for (const file of boot) {
    for (const { path, kind, original = '', external } of inputs[file]?.imports ?? []) {
      if (external) continue
      const isUnused = original.startsWith('lazy:') && !isWanted(original.slice('lazy:'.length))
      const isOnDemand = kind === 'dynamic-import' && file.startsWith('src/')
      ;(isUnused || isOnDemand || isDeclaredLazy(path) ? beyond : boot).add(path)
    }
  }
  return { boot, beyond: new Set([...beyond].filter((file) => !boot.has(file))) }
}

function isDeclaredLazy(file: string): boolean {
  const path = resolve(CLI_DIR, file)
  return PACKAGES.some(
    ({ dir, manifest: { dsh } }) => dsh?.lazy && isInside(dir, path) && new RegExp(dsh.lazy).test(relative(dir, path)),
  )
}

/** Replaces each file that `belongsThere` with a call of `lookUp`, and notes the file in `linked`. */
export function linkPlugin(lookUp: string, belongsThere: (file: string) => boolean, linked: Set<string>): Plugin {
  const forward = (to: string): { contents: string } => ({
    contents: `export * from ${JSON.stringify(to)}; export { default } from ${JSON.stringify(to)}`,
  })
  return {
    name: 'link',
    setup(bundler) {
      bundler.onLoad({ filter: /.*/, namespace: 'file' }, ({ path }) => {
        const file = relative(CLI_DIR, path)
        return belongsThere(file) ? (linked.add(file), forward(`link:${file}`)) : undefined
      })
      // The ES module in between keeps `default` meaning the file's default export rather than all of them.
      bundler.onResolve({ filter: /^link:/ }, ({ path }) => ({
        path: `${path.slice('link:'.length)}.js`,
        namespace: 'link',
      }))
      bundler.onResolve({ filter: /^exports$/, namespace: 'link' }, ({ importer }) => ({
        path: importer,
        namespace: 'link-cjs',
      }))
      bundler.onLoad({ filter: /.*/, namespace: 'link' }, () => forward('exports'))
      bundler.onLoad({ filter: /.*/, namespace: 'link-cjs' }, ({ path }) => ({
        contents: `module.exports = ${lookUp}(${JSON.stringify(path.slice(0, -'.js'.length))})`,
      }))
    },
  }
}

/** The source of a table that evaluates each file when it is first asked for. */
export function tableOf(files: Iterable<string>): string {
  return `{ ${[...files]
    .sort()
    .map((file) => `${JSON.stringify(file)}: () => require(${JSON.stringify(`./${file}`)})`)
    .join(', ')} }`
}
