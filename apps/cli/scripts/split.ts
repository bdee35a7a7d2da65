// Code that a headless run never uses goes into a second file, since start-up pays for every byte of the first.
// Each file reaches the other's modules through a table, so there is still one copy of each.
import { relative } from 'node:path'
import type { Plugin } from 'esbuild'
import { CLI_DIR } from './packages.ts'

/** Relative to this package. A static import of one of these from the boot path would load them all. */
const OFF_BOOT_PATH = [
  /\/packages\/mcp-client\/src\/(?!saved)/,
  /\/packages\/attachment\/src\/(?!index|local|finder)/,
  /^src\/(?:commands\/\w+\/|help\.ts|watch\.ts)/,
  /^\.\.\/web\//,
  /\/packages\/(?:plugin-tools|terminal|replay)\//,
  /\/packages\/project\/src\/(?:ask|command|report)/,
  /\/packages\/storage\/src\/(?:json-unit|open-domain|queue)/,
  /\/packages\/session-view\/src\/(?!spend)/,
  /\/packages\/conversation\/src\/(?:commands\/|approval\.ts)/,
  /\/packages\/testkit\/src\/(?:strict-server|contracts|replay)/,
  /\/packages\/sandbox\/src\/probes/,
]

export function isOffBootPath(file: string): boolean {
  return OFF_BOOT_PATH.some((pattern) => pattern.test(file))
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
