// Builds `dist` from the sources of the whole workspace. README.md describes the result.
import { createHash } from 'node:crypto'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join, relative } from 'node:path'
import { isInside } from '@dsh-keel/dsh-common'
import { canonicalName, type ParsedYaml } from '@dsh-keel/dsh-loader'
import { parseYaml } from '@dsh-keel/dsh-loader/yaml'
import { build, transform, type BuildOptions, type Metafile, type Plugin } from 'esbuild'
import { writeFacades } from './facades.ts'
import { buildFallbacks, FALLBACK_FILES } from './fallbacks.ts'
import { CLI, CLI_DIR, DIST, ENTRIES, PACKAGES, sourceOf } from './packages.ts'
import { findBootPath, linkPlugin, tableOf } from './split.ts'
import { writeTypes } from './types.ts'
import { buildLibraries, vendorPlugin, writeLicences, type Libraries } from './vendor.ts'
import { buildWorkers } from './workers.ts'

/** The files in `bundles/` that make up each stock bundle. */
const BUNDLES = {
  '@dsh-keel/dsh-base': ['base'],
  '@dsh-keel/dsh-headless': ['headless'],
  '@dsh-keel/dsh-terminal': ['interactive', 'terminal'],
  '@dsh-keel/dsh-web': ['interactive', 'web'],
}

function readBundle(name: string): ParsedYaml & { file: string } {
  const file = `bundles/${name}.yml`
  return { file, ...parseYaml(readFileSync(join(CLI_DIR, file), 'utf8'), join(CLI_DIR, file)) }
}

/** The module `keel:generated`. `require` makes esbuild evaluate a module on first use rather than at start-up. */
function generatedModule(): string {
  const files = Object.fromEntries([
    ...ENTRIES.map(([specifier, file]) => [specifier, `${file}.mjs`]),
    ...PACKAGES.map(({ manifest, outDir }) => [`${manifest.name}/package.json`, `${outDir}/package.json`]),
    [`${CLI.name}/package.json`, '../package.json'],
    ...FALLBACK_FILES,
  ])
  const roles = PACKAGES.flatMap(({ manifest: { name, dsh }, entries: own }) =>
    own.map(([specifier]) => [specifier, dsh?.roles?.[`.${specifier.slice(name.length)}`] ?? {}]),
  )
  const bundles = Object.entries(BUNDLES).map(([bundle, names]) => [bundle, names.map(readBundle)])
  return `
    export const launcher = $launcher
    export const version = '${CLI.version}'
    export const dependencies = ${JSON.stringify(Object.keys(CLI.dependencies ?? {}))}
    export const files = ${JSON.stringify(files)}
    export const roles = ${JSON.stringify(Object.fromEntries(roles))}
    export const bundles = ${JSON.stringify(Object.fromEntries(bundles))}
    export const modules = { ${ENTRIES.map(([name]) => `'${name}': () => require('lazy:${sourceOf(name)}')`).join(', ')} }`
}

const workspacePlugin: Plugin = {
  name: 'workspace',
  setup(bundler) {
    bundler.onResolve({ filter: /^keel:generated$/ }, ({ path }) => ({ path, namespace: 'generated' }))
    bundler.onLoad({ filter: /.*/, namespace: 'generated' }, () => ({
      contents: generatedModule(),
      resolveDir: CLI_DIR,
    }))
    // Resolved as an import, or a package with two builds would be bundled twice.
    bundler.onResolve({ filter: /^lazy:/ }, ({ path }) =>
      bundler.resolve(path.slice('lazy:'.length), { kind: 'import-statement', resolveDir: CLI_DIR }),
    )
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const pkg = PACKAGES.find(({ dir }) => isInside(dir, path))
      const place = pkg ? join(pkg.outDir, relative(pkg.dir, path)) : join('..', relative(CLI_DIR, path))
      const contents = (await readFile(path, 'utf8'))
        // Without its own `require`, a file's lazy libraries are bundled like any others.
        .replace('const require = createRequire(import.meta.url)', '')
        .replaceAll('import.meta.url', `$urlOf(${JSON.stringify(place)})`)
      return { contents, loader: 'ts' }
    })
  },
}

/**
 * esbuild renames classes, and error names reach the log. Its `keepNames` would mend that, but by redefining the name
 * of every function each time one is made, which costs 15% of the benchmark's `steps 1`.
 */
function restoreClassNames(code: string): string {
  const head = /^\s*(?:var )?([A-Z]\w*) = class (_\w+ )?(?:extends [\w$.]+ )?\{$/gm
  return code.replace(head, (line, variable: string, alias?: string) => {
    const plain = variable.replace(/\d$/, '')
    const name = plain !== variable && new RegExp(`\\b${plain}\\b`).test(code) ? plain : variable
    return alias || name !== variable ? `${line} static name = "${name}";` : line
  })
}

const common: BuildOptions = {
  absWorkingDir: CLI_DIR,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  conditions: ['keel-source'],
  mainFields: ['module', 'main'],
  legalComments: 'none',
  logLevel: 'error',
}
const libraries: Libraries = new Map()
const workspace: BuildOptions = {
  ...common,
  plugins: [workspacePlugin, vendorPlugin(libraries)],
  // Code that comes from V8's cache cannot use `import()`.
  supported: { 'dynamic-import': false },
}

const BOOT_ENTRY = `export * from './src/bundle.ts'`

const PRELUDE = `"use strict";
const $urlOf = (path) => require("node:url").pathToFileURL($launcher.dist + "/" + path).href;
const $now = () => process.uptime() * 1000;`

/** One of the two files of the bundle, as a function for the launcher to call. */
async function buildPart(source: string, link: Plugin, head: string): Promise<{ code: string; metafile: Metafile }> {
  const { outputFiles, metafile } = await build({
    ...workspace,
    plugins: [link, ...workspace.plugins!],
    stdin: { contents: source, resolveDir: CLI_DIR },
    // The global `performance` loads nine modules of Node's.
    define: { 'performance.now': '$now' },
    banner: { js: `(function (module, require, $launcher) { ${PRELUDE}\n${head}` },
    footer: { js: '})' },
    write: false,
    metafile: true,
  })
  // Comments and indentation are a quarter of the file, which every run reads.
  const { code } = await transform(restoreClassNames(outputFiles[0]!.text), { minifyWhitespace: true, lineLimit: 160 })
  return { code, metafile }
}

const HEADLESS_PATCHES = ['base', 'headless'].flatMap(
  (name) => readBundle(name).value as { insert?: { name: string }[] }[],
)

/** The modules that a headless run loads by name: its stock rows, the SDK, and the basics that plugins import. */
function isLoadedByName(specifier: string): boolean {
  if (/^@deepseek-ai\/|^@dsh-keel\/dsh-common\b/.test(specifier) || specifier === sourceOf(CLI.name)) return true
  return HEADLESS_PATCHES.some(({ insert = [] }) => insert.some(({ name }) => canonicalName(name) === specifier))
}

// A build of everything shows where the boot path ends. The rest is built next, to learn what it needs from that path.
const whole = await build({
  ...workspace,
  stdin: { contents: BOOT_ENTRY, resolveDir: CLI_DIR },
  write: false,
  metafile: true,
})
const { boot: bootFiles, beyond: inRest } = findBootPath(whole.metafile, isLoadedByName)
const inBoot = new Set<string>()
const rest = await buildPart(
  `export const files = ${tableOf(inRest)}`,
  linkPlugin('$fromBoot', (file) => bootFiles.has(file), inBoot),
  'const $fromBoot = (file) => $launcher.evaluate("keel.cjs").files[file]();',
)
if ('generated:keel:generated' in rest.metafile.inputs) throw new Error('Only the boot path may import keel:generated.')
const [boot, hooks] = await Promise.all([
  buildPart(
    `${BOOT_ENTRY}; export const files = ${tableOf(inBoot)}`,
    linkPlugin('$fromRest', (file) => !bootFiles.has(file), new Set()),
    'const $fromRest = (file) => $launcher.evaluate("rest.cjs").files[file]();',
  ),
  build({
    ...workspace,
    entryPoints: ['@dsh-keel/dsh-loader/hooks'],
    format: 'esm',
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
    write: false,
  }),
])

rmSync(DIST, { recursive: true, force: true })
const [libraryMetafiles, fallbacks] = await Promise.all([
  buildLibraries(libraries, common),
  buildFallbacks(common),
  writeFacades(workspace),
])
writeFileSync(join(DIST, 'keel.cjs'), boot.code)
writeFileSync(join(DIST, 'rest.cjs'), rest.code)
writeFileSync(join(DIST, 'hooks.mjs'), hooks.outputFiles[0]!.text)
writeTypes()
writeLicences([boot.metafile, rest.metafile, await buildWorkers(common), ...fallbacks, ...libraryMetafiles])

const buildId = createHash('sha256')
  .update(boot.code)
  .update(rest.code)
  .update(JSON.stringify(libraryMetafiles))
  .digest('hex')
  .slice(0, 16)
await build({
  ...common,
  entryPoints: ['src/launcher.ts'],
  outfile: join(DIST, 'launcher.cjs'),
  define: { BUILD_ID: `"${buildId}"` },
})
