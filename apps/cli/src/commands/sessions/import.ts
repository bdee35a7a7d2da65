import { resolve } from 'node:path'
import { errorCode, errorMessage, HarnessError, usageError } from '@dsh-keel/dsh-common'
import { findLogs } from '@dsh-keel/dsh-session-persistence-jsonl/files'
import { adoptImages } from './images.ts'
import type { Invocation } from './invocation.ts'
import { asLoadable } from './snapshots.ts'
import { pathKind, readSession } from './sources.ts'

type Outcome = { source: string } & (
  | { status: 'imported' | 'already-stored'; id: string }
  | { status: 'failed'; error: string; code: string | undefined }
)

/** One log that fails does not stop the others. */
export async function importSessions(call: Invocation): Promise<number> {
  const cwd = call.options.cwd && resolve(call.options.cwd)
  if (cwd && pathKind(cwd) !== 'folder') throw usageError(`--cwd needs a folder, and ${cwd} is none.`)
  const sources = (await Promise.all(call.words.map(logsIn))).flat()

  const summaries = await (await call.store()).summaries()
  const upstreamIds = new Set(summaries.flatMap(({ id, upstream }) => (upstream ? id : [])))

  const outcomes: Outcome[] = []
  for (const source of sources) {
    try {
      outcomes.push({ source, ...(await importOne(call, source, cwd, upstreamIds)) })
    } catch (error) {
      call.cli.say(errorMessage(error))
      outcomes.push({ source, status: 'failed', error: errorMessage(error), code: errorCode(error) })
    }
  }
  call.report(outcomes, () =>
    outcomes.flatMap((outcome) => {
      if (outcome.status === 'failed') return []
      return `${outcome.status === 'imported' ? 'Imported' : 'Already stored:'} ${outcome.id}`
    }),
  )
  return outcomes.some(({ status }) => status === 'failed') ? 1 : 0
}

async function logsIn(word: string): Promise<string[]> {
  const logs = pathKind(word) === 'folder' ? await findLogs(word) : [word]
  if (logs.length === 0) throw usageError(`There is no session log in or below ${word}.`)
  return logs
}

async function importOne(
  call: Invocation,
  source: string,
  cwd: string | undefined,
  upstreamIds: Set<string>,
): Promise<{ status: 'imported' | 'already-stored'; id: string }> {
  const { meta, events: given } = asLoadable(await readSession(call.cli, source), cwd)
  const events = await adoptImages(call.cli, source, given)
  const { id } = meta
  const store = await call.store()
  try {
    await store.create(cwd ? { ...meta, cwd } : meta, events)
    return { status: 'imported', id }
  } catch (error) {
    if (errorCode(error) !== 'SESSION_EXISTS') throw error
  }

  const { meta: stored, events: storedEvents } = await store.inspect(id)
  if (stored.createdAt !== meta.createdAt || storedEvents.length < events.length || (cwd && cwd !== stored.cwd)) {
    const fix = `"dsh sessions fork ${source}" stores this one under a new id.`
    throw new HarnessError(`A different session ${id} is already stored. ${fix}`, 'SESSION_EXISTS')
  }
  // A log of upstream's in this very store gets its version 3 copy from being loaded.
  if (!upstreamIds.delete(id)) return { status: 'already-stored', id }
  await store.load(id)
  return { status: 'imported', id }
}
