// Finds paths for `@` completion.
import { readdir } from 'node:fs/promises'
import { resolve } from 'node:path'
import { setImmediate as nextTick } from 'node:timers/promises'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import { startChild } from '@dsh-keel/dsh-subprocess/process'

const MAX_FILES = 500_000
const LISTING_TIMEOUT_MS = 5000
/** A listing is used for at least this long, and then until a new one is ready. */
const FRESH_MS = 10_000
/** Keys are handled between batches of this many paths. */
const BATCH = 10_000

export class FileFinder {
  readonly #cwd: string
  readonly #stopped = new AbortController()
  #listing: Promise<string[]> | undefined
  #listedAt = 0

  readonly #userHome: string

  constructor(cwd: string, userHome: string) {
    this.#userHome = userHome
    this.#cwd = cwd
  }

  dispose(): void {
    this.#stopped.abort()
  }

  /** Entries that complete the path as a shell would, ignored ones included. A folder ends in a slash. */
  async complete(query: string, limit: number): Promise<string[]> {
    const folder = query.slice(0, query.lastIndexOf('/') + 1)
    const start = query.slice(folder.length).toLowerCase()
    const entries = await readdir(resolve(this.#cwd, expandTilde(folder, this.#userHome)), {
      withFileTypes: true,
    }).catch(() => [])
    return entries
      .filter(({ name }) => name.toLowerCase().startsWith(start) && (start !== '' || !name.startsWith('.')))
      .slice(0, limit)
      .map((entry) => folder + entry.name + (entry.isDirectory() ? '/' : ''))
  }

  /** The best matches among all files that are not ignored. An aborted search gives what it has. */
  async search(query: string, limit: number, signal: AbortSignal): Promise<string[]> {
    const paths = await this.#paths()
    const wanted = query.toLowerCase()
    let best: { path: string; score: number }[] = []
    for (let start = 0; start < paths.length && !signal.aborted; start += BATCH) {
      for (const path of paths.slice(start, start + BATCH)) {
        const score = scoreOf(path.toLowerCase(), wanted)
        if (score < (best[limit - 1]?.score ?? Infinity)) best.push({ path, score })
      }
      best = best.sort((a, b) => a.score - b.score || (a.path < b.path ? -1 : 1)).slice(0, limit)
      await nextTick()
    }
    return best.map(({ path }) => path)
  }

  #paths(): Promise<string[]> {
    if (this.#listing && Date.now() - this.#listedAt < FRESH_MS) return this.#listing
    this.#listedAt = Date.now()
    // Without ripgrep, completion still works a folder at a time.
    const fresh = listFiles(this.#cwd, this.#stopped.signal).catch(() => [])
    void fresh.then(() => (this.#listing = fresh))
    return (this.#listing ??= fresh)
  }
}

/** Lower is better: a match in the file's name, then anywhere in the path, then letters in order; short paths first. */
function scoreOf(path: string, query: string): number {
  const nameStart = path.lastIndexOf('/') + 1
  if (path.startsWith(query, nameStart)) return path.length
  const at = path.lastIndexOf(query)
  if (at >= 0) return (at >= nameStart ? 1000 : 2000) + path.length
  let position = 0
  for (const char of query) if ((position = path.indexOf(char, position) + 1) === 0) return Infinity
  return 3000 + path.length
}

/** Asks ripgrep and not git, which would run programs that a repository's config names. */
async function listFiles(cwd: string, signal: AbortSignal): Promise<string[]> {
  const { rgPath } = await import('@vscode/ripgrep')
  const args = ['--no-config', '--files', '--null', '--hidden', '--glob=!.git', '--glob=!node_modules']
  const child = startChild([rgPath, ...args], {
    cwd,
    signal,
    timeout: LISTING_TIMEOUT_MS,
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  child.on('error', () => child.stdout!.destroy())
  const paths: string[] = []
  let rest = ''
  for await (const chunk of child.stdout!.setEncoding('utf8')) {
    const found = `${rest}${chunk}`.split('\0')
    rest = found.pop()!
    if (paths.push(...found) >= MAX_FILES) break
  }
  child.kill()
  return paths
}
