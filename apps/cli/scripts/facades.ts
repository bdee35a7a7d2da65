// The files that plugins import. Each hands out the bundle's own exports, so there is one copy of every class.
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { build, type BuildOptions } from 'esbuild'
import { DIST, ENTRIES, PACKAGES, sourceOf } from './packages.ts'

/** Copied from each package, to the same place relative to its sources. */
const ASSET_DIRS = ['assets', 'dist/assets']

function write(file: string, text: string): void {
  mkdirSync(dirname(join(DIST, file)), { recursive: true })
  writeFileSync(join(DIST, file), text)
}

export async function writeFacades(options: BuildOptions): Promise<void> {
  const entryPoints = ENTRIES.map(([specifier, file]) => ({ in: sourceOf(specifier), out: file }))
  const probe = { entryPoints, format: 'esm', splitting: true, outdir: DIST, write: false, metafile: true } as const
  const { outputs } = (await build({ ...options, ...probe })).metafile

  for (const [specifier, file] of ENTRIES) {
    const { exports } = outputs[`dist/${file}.js`]!
    const load = `('./${relative(dirname(file), 'launcher.cjs')}').bundle.load('${specifier}')`
    const names = exports.filter((name) => name !== 'default')
    const lines = [
      // Importing the launcher would make Node start its CommonJS lexer.
      `const $ = process.getBuiltinModule('module').createRequire(import.meta.url)${load}`,
      `export const { ${names.join(', ')} } = $`,
      exports.includes('default') ? 'export default $.default' : '',
    ]
    write(`${file}.mjs`, `${lines.join('\n')}\n`)
    // Schemastery's own CommonJS build exports the class itself.
    write(`${file}.cjs`, `module.exports = require${load}${specifier.endsWith('/schemastery') ? '.default' : ''}\n`)
  }

  for (const { manifest, dir, outDir } of PACKAGES) {
    const { name, version, license } = manifest
    write(`${outDir}/package.json`, `${JSON.stringify({ name, version, license, type: 'module' }, null, 2)}\n`)
    for (const assets of ASSET_DIRS.filter((path) => existsSync(join(dir, path)))) {
      cpSync(join(dir, assets), join(DIST, outDir, assets), { recursive: true })
    }
  }
  write(
    'register.mjs',
    "await process.getBuiltinModule('module').createRequire(import.meta.url)('./launcher.cjs').bundle.register()\n",
  )
}
