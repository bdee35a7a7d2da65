// Evaluates the bundle, once a process, with a V8 code cache. It is built apart from the bundle, and kept small.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import type { Bundle, Launcher } from './bundle.ts'
import { CachedScript } from './cached-script.ts'

declare const BUILD_ID: string

const requireFromDist = createRequire(__filename)

/** Many files import these, and a short run calls nothing in them. */
const LAZY_BUILTINS = ['node:fs/promises', 'node:timers/promises']
const builtins = new Map<string, unknown>()
/** The parsers that a run in a new home waits for. Code from the cache cannot use `import()`, and these do not. */
const CACHED_LIBRARIES = ['./vendor/yaml.cjs', './vendor/sucrase.cjs']
/**
 * What a run has loaded tells which code it has compiled: only one that starts a program loads `node:child_process`, for
 * example. A run that is the first to load something therefore adds its code to the cache.
 */
const required = new Set<string>()

/** The bundle asks for a built-in once for each source file that imports it, and `require` is slow at that. */
function requireInBundle(id: string): unknown {
  required.add(id)
  if (CACHED_LIBRARIES.includes(id)) return evaluate(id)
  if (!id.startsWith('node:')) return requireFromDist(id)
  if (!builtins.has(id)) {
    const load = (): object => process.getBuiltinModule(id)!
    builtins.set(id, LAZY_BUILTINS.includes(id) ? new Proxy({}, { get: (_, key) => Reflect.get(load(), key) }) : load())
  }
  return builtins.get(id)
}

const evaluated = new Map<string, { cached: CachedScript; module: { exports: object } }>()

function evaluate(file: string): object {
  if (!evaluated.has(file)) {
    const filename = join(__dirname, file)
    const text = readFileSync(filename, 'utf8')
    // The bundle's own files are functions already.
    const source = CACHED_LIBRARIES.includes(file) ? `(function (module, require) { ${text}\n})` : text
    const entry = { cached: new CachedScript(filename, source, launcher), module: { exports: {} } }
    evaluated.set(file, entry)
    entry.cached.script.runInThisContext()(entry.module, requireInBundle, launcher)
  }
  return evaluated.get(file)!.module.exports
}

const launcher: Launcher = {
  build: BUILD_ID,
  dist: __dirname,
  import: (specifier) => import(specifier),
  evaluate,
  saveCodeCache: (kind) => evaluated.forEach(({ cached }) => cached.save([kind, ...required])),
}

export const bundle: Bundle = evaluate('keel.cjs') as Bundle
