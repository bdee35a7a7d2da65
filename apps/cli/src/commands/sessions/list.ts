import { align } from '@dsh-keel/dsh-command-line'
import { clip, usageError } from '@dsh-keel/dsh-common'
import { isFork } from '@dsh-keel/dsh-session'
import type { SessionFilter, SessionSummary } from '@dsh-keel/dsh-session/persistence'
import type { Invocation } from './invocation.ts'
import { formatTime } from './printer.ts'
import { searchSessions } from './sources.ts'

const TITLE_CHARS = 60
const MAX_PADDING = 46

export async function list(call: Invocation): Promise<number> {
  const sessions = await (await call.store()).summaries(filterOf(call))
  call.report(sessions.map(asJson), () => {
    if (sessions.length === 0) return [call.options.here ? 'This folder has no sessions.' : 'No sessions yet.']
    return [
      ...align([['ID', 'UPDATED', 'FOLDER', 'TITLE'], ...sessions.map(rowOf)], '', MAX_PADDING),
      ...footnotes(sessions),
    ]
  })
  return 0
}

export async function search(call: Invocation): Promise<number> {
  const query = call.words.join(' ')
  const hits = await searchSessions(call.cli, query, { ...filterOf(call), signal: call.cli.signal })
  const lines = hits.flatMap(({ session, matches }) => [
    rowOf(session).join('  '),
    ...matches.map(({ turn, type, excerpt }) => `  ${turn === undefined ? '' : `turn ${turn}, ${type}: `}${excerpt}`),
  ])
  call.report(
    hits.map(({ session, matches }) => ({ ...asJson(session), matches })),
    () => lines,
  )
  if (hits.length === 0 && !call.cli.json) call.cli.say('No session holds that text.')
  return 0
}

function filterOf(call: Invocation): SessionFilter {
  const { limit } = call.options
  if (limit === 0) throw usageError('--limit needs a number from 1 up. Leave it out to see every session.')
  return { cwd: call.options.here ? process.cwd() : undefined, limit }
}

function asJson({ header, revision: _revision, ...summary }: SessionSummary): object {
  const { cwd, createdAt, parentSession, origin } = header ?? {}
  return { ...summary, cwd, createdAt, parentSession, origin }
}

function rowOf({ id, header, title, updatedAt, holder, unreadable, upstream }: SessionSummary): string[] {
  const marks = [
    unreadable && 'unreadable',
    holder && `open in process ${holder.pid}${holder.remote && holder.host ? ` on ${holder.host}` : ''}`,
    upstream && 'upstream',
    header?.origin === 'subagent' ? 'subagent' : header && isFork(header) && 'fork',
  ]
  const label = [...marks.filter(Boolean).map((mark) => `[${mark}]`), clip(title, TITLE_CHARS)].join(' ')
  return [id, formatTime(updatedAt), header?.cwd ?? '-', label].map((cell) => cell.replaceAll('\n', '\\n'))
}

function footnotes(sessions: readonly SessionSummary[]): string[] {
  const notes = [
    sessions.some(({ unreadable }) => unreadable) &&
      '[unreadable]: "dsh sessions verify ID" says why; "repair ID" or "rm ID" deals with it.',
    sessions.some(({ upstream }) => upstream) &&
      '[upstream]: written by DeepSeek Harness. "dsh --resume ID" continues it in a copy and leaves the original alone.',
  ].filter((note) => note !== false)
  return notes.length > 0 ? ['', ...notes] : []
}
