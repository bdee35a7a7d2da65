// The SDK's types. The packages that they mention are bundled and not installed, so their declarations are copied in,
// with every import pointed at the copy.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { CLI_DIR, DIST, readPackageJson } from './packages.ts'

const ROOT = join(CLI_DIR, '../..')
/** The name in an import, an export or a module augmentation, on a line that is not a comment. */
const SPECIFIER = /(?<=^(?!\s*\/?[*/]).*(?:\bfrom |\bimport[ (]|declare module )['"])[^'"]+(?=['"])/gm

/** Writes `dist/sdk.d.mts`, and under `dist/types` all that it reaches. */
export function writeTypes(): void {
  const entry = join(CLI_DIR, 'src/sdk.ts')
  const emitted = mkdtempSync(join(tmpdir(), 'dsh-types-'))
  try {
    emitDeclarations(entry, emitted)
    const files = new Set([entry])
    for (const file of files) {
      const isDeclaration = /\.d\.[cm]?ts$/.test(file)
      const source = isDeclaration ? file : join(emitted, relative(ROOT, file).replace(/\.ts$/, '.d.ts'))
      const text = readFileSync(source, 'utf8').replace(SPECIFIER, (specifier) => {
        if (isBuiltin(specifier)) return specifier
        const target = resolveTypes(specifier, dirname(file))
        files.add(target)
        return `./${relative(dirname(copyOf(file)), copyOf(target))}.js`
      })
      mkdirSync(dirname(copyOf(file)), { recursive: true })
      writeFileSync(`${copyOf(file)}.d.ts`, text)
    }
    writeFileSync(join(DIST, 'sdk.d.mts'), `export * from './${relative(DIST, copyOf(entry))}.js'\n`)
  } finally {
    rmSync(emitted, { recursive: true, force: true })
  }
}

function emitDeclarations(entry: string, outDir: string): void {
  const compilerOptions = {
    noCheck: true,
    emitDeclarationOnly: true,
    customConditions: ['keel-source'],
    types: [],
    rootDir: ROOT,
    outDir,
  }
  // The compiler emits nothing for a file that it reaches only through node_modules.
  const include = [join(ROOT, 'packages/*/src')]
  const config = join(outDir, 'tsconfig.json')
  writeFileSync(
    config,
    JSON.stringify({ extends: join(ROOT, 'tsconfig.base.json'), compilerOptions, files: [entry], include }),
  )
  execFileSync(join(ROOT, 'node_modules/.bin/tsc'), ['-p', config], { stdio: 'inherit' })
}

/** Where a file's declarations go, less the extension. */
function copyOf(file: string): string {
  const path = relative(ROOT, file).replace(/^.*node_modules\//, '')
  return join(DIST, 'types', path.replace(/(?:\.d)?\.[cm]?ts$/, ''))
}

/** The source file, or a library's declaration file, that a specifier means in `dir`. */
function resolveTypes(specifier: string, dir: string): string {
  if (specifier.startsWith('.')) {
    const stem = join(dir, specifier.replace(/\.[jt]s$/, ''))
    return existsSync(`${stem}.d.ts`) ? `${stem}.d.ts` : `${stem}.ts`
  }
  const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/')
  const packageDir = join(dir, 'node_modules', name)
  if (!existsSync(packageDir)) {
    if (dirname(dir) === dir) throw new Error(`The SDK's types import ${specifier}, which is not installed.`)
    return resolveTypes(specifier, dirname(dir))
  }
  let target = readPackageJson(packageDir).exports[`.${specifier.slice(name.length)}`]
  while (target && typeof target === 'object') {
    const conditions = target as Record<string, unknown>
    target = conditions['keel-source'] ?? conditions.types ?? conditions.import
  }
  if (typeof target !== 'string') throw new Error(`The SDK's types import ${specifier}, which exports no types.`)
  return realpathSync(join(packageDir, target))
}
