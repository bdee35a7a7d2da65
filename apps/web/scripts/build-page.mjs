// Bundles page/ into dist/assets/, which is all that the server gives a browser.
import { readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

const root = fileURLToPath(new URL('..', import.meta.url))
const outdir = join(root, 'dist/assets')

await rm(outdir, { recursive: true, force: true })
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: {
    page: 'page/main.tsx',
    index: 'page/index.html',
    icon: 'page/icon.svg',
    halves: 'page/halves/halves.css',
  },
  loader: { '.html': 'copy', '.svg': 'copy' },
  conditions: ['keel-source'],
  tsconfig: 'page/tsconfig.json',
  target: ['chrome120', 'firefox121', 'safari17.5'],
  format: 'esm',
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  outdir,
})

const libraries = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
)
const licences = [...libraries].sort().map(async (dir) => {
  const file = (await readdir(join(root, dir))).find((name) => /^licen[cs]e/i.test(name))
  return `${dir.split('/').at(-1)}\n\n${await readFile(join(root, dir, file), 'utf8')}`
})
await writeFile(join(outdir, 'licences.txt'), (await Promise.all(licences)).join('\n\n'))
