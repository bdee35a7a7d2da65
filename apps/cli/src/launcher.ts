// Evaluates the bundle, once a process, with a V8 code cache. It is built apart from the bundle, and kept small.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { Script } from 'node:vm'
import { fingerprint } from '@dsh-keel/dsh-common/ids'
import { resolveDshHome } from '@dsh-keel/dsh-common/home-paths'
import type { Bundle, Launcher } from './bundle.ts'

declare const BUILD_ID: string

const STAMP_BYTES = 32
const SAMPLE_STRIDE = 256

const bundleFile = join(__dirname, 'keel.cjs')
const cacheName = fingerprint([__dirname, process.version, process.arch].join())
const cacheFile = join(resolveDshHome(), 'cache', `v8-${cacheName}`)

/**
 * V8 checks only the length of the source, and may crash on damaged data. A crash or a full disk damages whole
 * sectors, so two bytes of each stand for it. Hashing every byte would cost several milliseconds.
 */
function stampOf(body: Uint8Array): Buffer {
  const samples = new Uint8Array(Math.ceil(body.length / SAMPLE_STRIDE)).map((_, index) => body[index * SAMPLE_STRIDE]!)
  return Buffer.from(fingerprint(`${BUILD_ID} ${body.length}`) + fingerprint(samples))
}

/** The file holds a stamp, a line naming the kinds of run that it covers, and V8's data. */
function readCache(): { kinds: string[]; data: Buffer } | undefined {
  try {
    const file = readFileSync(cacheFile)
    const body = file.subarray(STAMP_BYTES)
    if (!stampOf(body).equals(file.subarray(0, STAMP_BYTES))) return undefined
    const end = body.indexOf('\n')
    return { kinds: JSON.parse(body.toString('utf8', 0, end)), data: body.subarray(end + 1) }
  } catch {
    return undefined
  }
}

const cache = readCache()
const script = new Script(readFileSync(bundleFile, 'latin1'), { filename: bundleFile, cachedData: cache?.data })
const coveredKinds = cache && !script.cachedDataRejected ? cache.kinds : []

function saveCodeCache(kind: string): void {
  if (coveredKinds.includes(kind)) return
  try {
    const body = Buffer.concat([Buffer.from(`${JSON.stringify([...coveredKinds, kind])}\n`), script.createCachedData()])
    mkdirSync(dirname(cacheFile), { recursive: true, mode: 0o700 })
    writeFileSync(`${cacheFile}.${process.pid}`, Buffer.concat([stampOf(body), body]), { mode: 0o600 })
    renameSync(`${cacheFile}.${process.pid}`, cacheFile)
  } catch {
    // A read-only home only makes the next start slower.
  }
}

const requireFromDist = createRequire(bundleFile)

/** Many files import these, and a short run calls nothing in them. */
const LAZY_BUILTINS = ['node:crypto', 'node:fs/promises']
const builtins = new Map<string, unknown>()

/** The bundle asks for a built-in once for each source file that imports it, and `require` is slow at that. */
function requireInBundle(id: string): unknown {
  if (!id.startsWith('node:')) return requireFromDist(id)
  if (!builtins.has(id)) {
    const load = (): object => process.getBuiltinModule(id)!
    builtins.set(id, LAZY_BUILTINS.includes(id) ? new Proxy({}, { get: (_, key) => Reflect.get(load(), key) }) : load())
  }
  return builtins.get(id)
}

const evaluated = new Map<string, { exports: object }>()

function evaluate(file: string): object {
  if (!evaluated.has(file)) {
    const filename = join(__dirname, file)
    const source = filename === bundleFile ? script : new Script(readFileSync(filename, 'latin1'), { filename })
    evaluated.set(file, { exports: {} })
    source.runInThisContext()(evaluated.get(file), requireInBundle, launcher)
  }
  return evaluated.get(file)!.exports
}

const launcher: Launcher = {
  build: BUILD_ID,
  dist: __dirname,
  import: (specifier) => import(specifier),
  evaluate,
  saveCodeCache,
}

export const bundle: Bundle = evaluate('keel.cjs') as Bundle
