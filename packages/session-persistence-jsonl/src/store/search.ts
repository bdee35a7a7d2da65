// ripgrep rules out the logs that cannot hold a query. Of the others, only the lines that may hold it are parsed.
import { existsSync, readFileSync } from 'node:fs'
import { sep } from 'node:path'
import type { SessionEvent } from '@dsh-keel/dsh-session'
import { decodeEvent } from '@dsh-keel/dsh-session/log'
import {
  checkEvent,
  findText,
  idPrefixesOf,
  MAX_MATCHES,
  type SearchCandidate,
  type SessionFilter,
} from '@dsh-keel/dsh-session/persistence'
import { startChild } from '@dsh-keel/dsh-subprocess/process'
import { MIB } from '../format/errors.ts'
import { hidesId, LOG_NAME, projectDir, sessionDirs, sessionName } from './layout.ts'
import { latestFirst } from './listing.ts'
import { ODD_ESCAPE, patternFor } from './search-pattern.ts'
import type { LogStore } from './store.ts'

/** A larger log is streamed and parsed whole, instead of being held as one string. */
const MAX_TEXT_BYTES = 128 * MIB
const RIPGREP_TIMEOUT_MS = 60_000
/** ripgrep reports the start of this many matching lines of a log. A log that has more is a candidate anyway. */
const LINES_PER_LOG = 6
/** The start of a line that neither the conversation nor a title comes from, such as the system prompt's. */
const UNSEARCHED_LINE = /^\{"type":"(?!user\/m|assistant\/m|tool\/res|session\/t|agent\/inbox|turn\/start)[\w/-]+"/

export async function* searchCandidates(
  store: LogStore,
  query: string,
  filter: SessionFilter,
  signal: AbortSignal | undefined,
): AsyncIterable<SearchCandidate> {
  const pattern = patternFor(query)
  const { cwd } = filter
  const search =
    pattern && (await startRipgrep(cwd === undefined ? store.root : projectDir(store.root, cwd), pattern, signal))

  // This runs while ripgrep does. A folder with no log of Keel's may have a compressed one, which ripgrep cannot read.
  const dirs = sessionDirs(store.root, cwd)
  const names = [query, ...idPrefixesOf(query)].map((id) => sep + sessionName(id))
  const isNamed = (dir: string): boolean => names.some((name) => dir.startsWith(name, dir.lastIndexOf(sep)))
  const others = new Set(dirs.filter((dir) => isNamed(dir) || hidesId(dir) || !existsSync(dir + sep + LOG_NAME)))
  const matching = search ? await search.logs : undefined
  signal?.throwIfAborted()

  const candidates = matching ? dirs.filter((dir) => others.has(dir) || matching.has(dir + sep + LOG_NAME)) : dirs
  const wanted = pattern && new RegExp(String.raw`turn/start"|${pattern}|${ODD_ESCAPE}`, 'gi')
  for await (const { entry, summary } of latestFirst(candidates, filter)) {
    const isPlain = wanted && !entry.upstream && !summary.unreadable && summary.sizeBytes <= MAX_TEXT_BYTES
    yield {
      session: summary,
      read: async () =>
        (isPlain && readLines(entry.path, wanted, query)) || (await store.read(summary.id, entry)).events,
    }
  }
}

/** `logs` is undefined if ripgrep is missing or could not read everything. Every log is then a candidate. */
async function startRipgrep(
  folder: string,
  pattern: string,
  signal: AbortSignal | undefined,
): Promise<{ logs: Promise<Set<string> | undefined> } | undefined> {
  const ripgrep = await import('@vscode/ripgrep').catch(() => undefined)
  if (!ripgrep) return undefined
  const walk = ['--no-config', '--no-ignore', '--hidden', '--follow', '--max-depth=3', `--glob=${LOG_NAME}`]
  const match = ['--text', `--max-count=${LINES_PER_LOG}`, `--regexp=(?i:${pattern})|${ODD_ESCAPE}`]
  const print = ['--with-filename', '--null', '--no-line-number', '--max-columns=32', '--max-columns-preview']
  const child = startChild([ripgrep.rgPath, ...walk, ...match, ...print, '--', folder], {
    env: {},
    signal,
    timeout: RIPGREP_TIMEOUT_MS,
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  let output = ''
  child.stdout?.setEncoding('utf8').on('data', (chunk: string) => (output += chunk))
  const logs = new Promise<Set<string> | undefined>((resolve) => {
    child.on('error', () => resolve(undefined))
    child.on('close', (code) => resolve(code === 0 || code === 1 ? logsIn(output) : undefined))
  })
  return { logs }
}

/** The logs that have a match on a line that matters. Each match is a path, a NUL and the start of the line. */
function logsIn(output: string): Set<string> {
  const logs = new Set<string>()
  const counts = new Map<string, number>()
  for (const [, path = '', start = ''] of output.matchAll(/([^\0]*)\0([^\n]*)\n/g)) {
    counts.set(path, (counts.get(path) ?? 0) + 1)
    if (counts.get(path) === LINES_PER_LOG || !UNSEARCHED_LINE.test(start)) logs.add(path)
  }
  return logs
}

/** The events on the lines that `wanted` matches. Undefined if one is not a sound event, which a full read explains. */
function readLines(path: string, wanted: RegExp, query: string): SessionEvent[] | undefined {
  const events: SessionEvent[] = []
  try {
    const text = readFileSync(path, 'utf8')
    let matches = 0
    wanted.lastIndex = text.indexOf('\n') + 1
    for (let found; matches < MAX_MATCHES && (found = wanted.exec(text));) {
      const end = text.indexOf('\n', found.index)
      const line = text.slice(text.lastIndexOf('\n', found.index) + 1, end < 0 ? undefined : end)
      wanted.lastIndex = end < 0 ? text.length : end + 1
      if (UNSEARCHED_LINE.test(line)) continue
      const event = decodeEvent(JSON.parse(line), text.length)
      checkEvent(event, event.seq)
      events.push(event)
      matches += findText([event], query).length
    }
    return events
  } catch {
    return undefined
  }
}
