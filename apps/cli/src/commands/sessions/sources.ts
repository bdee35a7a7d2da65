import { statSync } from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, HarnessError, usageError } from '@dsh-keel/dsh-common'
import { costOf } from '@dsh-keel/dsh-conversation'
import { DATABASE_STORE } from '@dsh-keel/dsh-host'
import { allRows, canonicalName, type Row } from '@dsh-keel/dsh-loader'
import type { SessionFilter, SessionPersistence } from '@dsh-keel/dsh-session/persistence'
import { findLogs, readLogFile, type LogFile } from '@dsh-keel/dsh-session-persistence-jsonl/files'
import type { FoundSession } from '@dsh-keel/dsh-session-services/query'
import type { ViewOptions } from '@dsh-keel/dsh-session-view'
import type { Cli } from '../../cli.ts'

/** What a word on the command line names. */
export type Target = { id: string; path?: undefined } | { path: string; id?: undefined }

const STOCK_ROWS = ['@dsh-keel/dsh-session', '@dsh-keel/dsh-session-persistence-jsonl', DATABASE_STORE]

const STOCK_SEARCH = '@dsh-keel/dsh-session-services/query'

const PRICE_ROWS = ['@dsh-keel/dsh-agent', '@dsh-keel/dsh-budget', '@dsh-keel/dsh-llm']

const stores = new WeakMap<Cli, Promise<Context>>()

/** The user's store, as the profile and the patches configure it. */
export async function openStore(cli: Cli): Promise<SessionPersistence> {
  return (await openStoreContext(cli)).get('sessionPersistence')!
}

export function openStoreContext(cli: Cli): Promise<Context> {
  if (!stores.has(cli)) stores.set(cli, bootStore(cli))
  return stores.get(cli)!
}

async function bootStore(cli: Cli): Promise<Context> {
  // The stock store needs two rows, so a broken plugin cannot keep anyone from their sessions.
  let app = await cli.boot({ only: (row) => STOCK_ROWS.includes(canonicalName(row.name)) })
  if (!app.ctx.get('sessionPersistence')) {
    await app.close()
    app = await cli.boot()
  }
  if (app.ctx.get('sessionPersistence')) return app.ctx
  const message = 'This configuration stores no sessions. Add the row @deepseek-ai/dsh-session-persistence-jsonl.'
  throw new HarnessError(message, 'NO_PERSISTENCE')
}

/** The stock engine only asks the store, so the user's plugins are started only if its row is off or gone. */
export async function searchSessions(
  cli: Cli,
  query: string,
  options: SessionFilter & { signal: AbortSignal },
): Promise<FoundSession[]> {
  const isStock = (row: Row): boolean => canonicalName(row.name) === STOCK_SEARCH && !row.disabled
  const { rows, profile } = await cli.compose()
  // A flat wiring lists no row for a service that it does not use.
  if (profile === undefined || allRows(rows).some(isStock)) return (await openStore(cli)).search(query, options)
  const { ctx } = await cli.boot()
  const [engine, store] = [ctx.get('sessionQuery'), ctx.get('sessionPersistence') ?? (await openStore(cli))]
  if (!engine) return store.search(query, options)
  return (await import('@dsh-keel/dsh-session-services/query')).findSessions(engine, store, query, options)
}

/** The prices that a run would use. Only the rows that know prices are started, and if one is broken none is known. */
export async function loadPrices(cli: Cli): Promise<ViewOptions> {
  const app = await cli
    .boot({ only: (row) => PRICE_ROWS.includes(canonicalName(row.name)) || row.role.providers !== undefined })
    .catch(
      (error: unknown) =>
        void cli.say(`warning: Costs are unknown, since prices cannot be loaded: ${errorMessage(error)}`),
    )
  return { costOf: app && costOf(app.ctx) }
}

/** A file, a session's folder, or an id or its prefix. No word means the latest session of this folder. */
export async function resolveTarget(cli: Cli, word: string | undefined): Promise<Target> {
  if (word === undefined) {
    const [latest] = await (await openStore(cli)).summaries({ cwd: process.cwd(), rootsOnly: true, limit: 1 })
    if (latest) return { id: latest.id }
    throw new HarnessError('This folder has no session. Give an id from "dsh sessions list".', 'SESSION_NOT_FOUND')
  }

  const kind = pathKind(word)
  if (kind === 'file') return { path: word }
  try {
    return { id: await (await openStore(cli)).resolveId(word) }
  } catch (error) {
    if (kind === undefined) throw /[/\\]|\.(jsonl|zstd?)$/.test(word) ? usageError(`There is no file ${word}.`) : error
    const [path, ...others] = await findLogs(word)
    if (path && others.length === 0) return { path }
    throw usageError(`${word} is a folder with ${path ? 'several logs' : 'no log'}. Name one log file or session id.`)
  }
}

export async function readTarget(cli: Cli, { id, path }: Target): Promise<LogFile> {
  return id === undefined
    ? readLogFile(path)
    : { kind: 'log', warnings: [], ...(await (await openStore(cli)).inspect(id)) }
}

/** The session or log file that a word names, with the reader's warnings printed. */
export async function readSession(cli: Cli, word: string | undefined): Promise<LogFile> {
  const log = await readTarget(cli, await resolveTarget(cli, word))
  for (const warning of log.warnings) cli.say(`warning: ${warning}`)
  return log
}

/** A pipe counts as a file. */
export function pathKind(word: string): 'file' | 'folder' | undefined {
  try {
    return statSync(word).isDirectory() ? 'folder' : 'file'
  } catch {
    return undefined
  }
}
