// Libraries go into files of their own, so that a run reads only those that it uses.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { join, resolve } from 'node:path'
import { build, type BuildOptions, type Metafile, type Plugin } from 'esbuild'
import { CLI, CLI_DIR, DIST, readPackageJson } from './packages.ts'

/** Libraries by package name: the specifiers in use, and a folder from which they resolve. */
export type Libraries = Map<string, { readonly specifiers: Set<string>; readonly dir: string }>

const packageOf = (specifier: string): string => specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/')
const fileOf = (name: string): string => `vendor/${name.replace(/^@/, '').replace('/', '-')}.cjs`

/** Redirects each import of a library to its file under `dist/vendor`, and notes it in `libraries`. */
export function vendorPlugin(libraries: Libraries): Plugin {
  return {
    name: 'vendor',
    setup(bundler) {
      bundler.onResolve({ filter: /^\.\/vendor\//, namespace: 'vendor-cjs' }, ({ path }) => ({ path, external: true }))
      bundler.onResolve({ filter: /.*/, namespace: 'vendor' }, ({ path }) => ({ path, namespace: 'vendor-cjs' }))
      bundler.onResolve({ filter: /^[@\w]/, namespace: 'file' }, ({ path, kind, resolveDir }) => {
        const name = packageOf(path)
        if (CLI.dependencies?.[name]) return { path, external: true }
        if (kind === 'entry-point' || isBuiltin(path) || /^@(?:dsh-keel|deepseek-ai)\//.test(path)) return undefined
        if (!libraries.has(name)) libraries.set(name, { specifiers: new Set(), dir: resolveDir })
        libraries.get(name)!.specifiers.add(path)
        return { path, namespace: kind === 'require-call' ? 'vendor-cjs' : 'vendor' }
      })
      // The ES module in between keeps `default` meaning the library's default export rather than all of them.
      bundler.onLoad({ filter: /.*/, namespace: 'vendor' }, ({ path }) => ({
        contents: `export * from '${path}'; export { default } from '${path}'`,
      }))
      bundler.onLoad({ filter: /.*/, namespace: 'vendor-cjs' }, ({ path }) => ({
        contents: `module.exports = Object.defineProperty({ ...require('./${fileOf(packageOf(path))}').default['${path}'] }, '__esModule', { value: true })`,
      }))
    },
  }
}

export async function buildLibraries(libraries: Libraries, options: BuildOptions): Promise<Metafile[]> {
  const builds = [...libraries].map(async ([name, { specifiers, dir }]) => {
    const used = [...specifiers].sort()
    const imports = used.map((specifier, index) => `import * as m${index} from '${specifier}'`)
    const table = used.map((specifier, index) => `'${specifier}': m${index}`)
    const { metafile } = await build({
      ...options,
      stdin: { contents: `${imports.join('\n')}\nexport default { ${table.join(', ')} }`, resolveDir: dir },
      outfile: join(DIST, fileOf(name)),
      minifyWhitespace: true,
      lineLimit: 500,
      metafile: true,
    })
    return metafile
  })
  return Promise.all(builds)
}

/** Collects the licence of every package of which some code was bundled. */
export function writeLicences(metafiles: readonly Metafile[]): void {
  // An input with a namespace stands for a file that is listed elsewhere.
  const inputs = metafiles
    .flatMap((metafile) => Object.keys(metafile.inputs))
    .filter((input) => !/^[\w-]+:/.test(input))
  const dirs = inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [])
  const notices = [...new Set(dirs.map((dir) => resolve(CLI_DIR, dir)))].map((dir) => {
    const { name, version, license } = readPackageJson(dir)
    const files = readdirSync(dir).filter((file) => /^(?:licen[sc]e|copying|notice)/i.test(file))
    const texts = files.map((file) => readFileSync(join(dir, file), 'utf8').trim())
    return [`## ${name} ${version} (${license ?? 'see below'})`, ...texts].join('\n\n')
  })
  const heading = '# Third-party software in this folder'
  writeFileSync(join(DIST, 'THIRD-PARTY-LICENSES.md'), `${[heading, ...new Set(notices.sort())].join('\n\n')}\n`)
}
