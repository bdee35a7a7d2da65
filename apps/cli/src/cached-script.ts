// Built into the launcher, which is read on every start: keep its imports small.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Script } from 'node:vm'
import { writeFileAtomicSync } from '@dsh-keel/dsh-common/atomic-write'
import { resolveDshHome } from '@dsh-keel/dsh-common/home-paths'
import { fingerprint, FINGERPRINT_LENGTH } from '@dsh-keel/dsh-common/ids'

const STAMP_BYTES = 2 * FINGERPRINT_LENGTH
const SAMPLE_STRIDE = 256
/** V8 first copies data that does not start at a multiple of this. The stamp's length is already such a multiple. */
const ALIGNMENT = 8

/** An entry holds a stamp, a line naming the kinds of work that it covers, and V8's data. */
interface Entry {
  readonly path: string
  readonly kinds: readonly string[]
  readonly data: Buffer
}

/**
 * A built file with V8's compiled code for it. That is kept in the installation, which is trusted as much as the code
 * itself and serves every home, such as the new one of a CI job. If the installation is read-only, it goes in the home.
 */
export class CachedScript {
  readonly script: Script
  readonly #build: string
  readonly #places: readonly string[]
  readonly #kinds: readonly string[]

  constructor(filename: string, source: string, { dist, build }: { dist: string; build: string }) {
    const name = `v8-${fingerprint([filename, process.version, process.arch].join())}`
    const [shared, own] = [join(dist, 'cache', name), join(resolveDshHome(), 'cache', name)]
    this.#build = build
    const entry = this.#read(own) ?? this.#read(shared)
    this.script = new Script(source, { filename, cachedData: entry?.data })
    this.#kinds = entry && !this.script.cachedDataRejected ? entry.kinds : []
    this.#places = entry?.path === own ? [own] : [shared, own]
  }

  /** Saves the code compiled so far, unless the cache already covers these kinds of work. */
  save(kinds: readonly string[]): void {
    const added = kinds.filter((kind) => !this.#kinds.includes(kind))
    if (added.length === 0) return
    for (const path of this.#places) {
      try {
        return this.#write(path, [...this.#kinds, ...added], path === this.#places.at(-1))
      } catch {
        // With nowhere to write, the next start is only slower.
      }
    }
  }

  #read(path: string): Entry | undefined {
    try {
      const file = readFileSync(path)
      const body = file.subarray(STAMP_BYTES)
      if (!this.#stampOf(body).equals(file.subarray(0, STAMP_BYTES))) return undefined
      const end = body.indexOf('\n')
      return { path, kinds: JSON.parse(body.toString('utf8', 0, end)), data: body.subarray(end + 1) }
    } catch {
      return undefined
    }
  }

  #write(path: string, kinds: readonly string[], isPrivate: boolean): void {
    const line = JSON.stringify(kinds)
    const padded = line.padEnd(Math.ceil((line.length + 1) / ALIGNMENT) * ALIGNMENT - 1)
    const body = Buffer.concat([Buffer.from(`${padded}\n`), this.script.createCachedData()])
    const modes = isPrivate ? { mode: 0o600, dirMode: 0o700 } : { mode: 0o644, dirMode: 0o755 }
    writeFileAtomicSync(path, Buffer.concat([this.#stampOf(body), body]), modes)
  }

  /**
   * V8 checks only the length of the source, and may crash on damaged data. A crash or a full disk damages whole
   * sectors, so two bytes of each stand for it. Hashing every byte would cost several milliseconds.
   */
  #stampOf(body: Uint8Array): Buffer {
    const samples = new Uint8Array(Math.ceil(body.length / SAMPLE_STRIDE)).map((_, at) => body[at * SAMPLE_STRIDE]!)
    return Buffer.from(fingerprint(`${this.#build} ${body.length}`) + fingerprint(samples))
  }
}
