import { errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import { deleteSession, planFork } from '@dsh-keel/dsh-conversation'
import { Session } from '@dsh-keel/dsh-session'
import type { StoredSession } from '@dsh-keel/dsh-session/persistence'
import { fillSnapshot, type LogFile } from '@dsh-keel/dsh-session-persistence-jsonl/files'
import { adoptImages } from './images.ts'
import type { Invocation } from './invocation.ts'
import { openStoreContext, readSession } from './sources.ts'

export async function fork(call: Invocation): Promise<number> {
  const { atTurn } = call.options
  const log = asLoadable(await readSession(call.cli, call.words[0]))
  const parent = { ...log, events: await adoptImages(call.cli, call.words[0], log.events) }
  const { id, header, events } = Session.create(undefined, planFork(parent, { atTurn }, process.cwd()))
  await (await call.store()).create(header, events)
  call.report({ id, parentSession: parent.meta.id }, () => [id])
  return 0
}

export async function remove(call: Invocation): Promise<number> {
  const store = await call.store()
  const removed: string[] = []
  for (const word of call.words) {
    try {
      const id = await store.resolveId(word)
      await deleteSession(await openStoreContext(call.cli), id)
      removed.push(id)
      const remains = (await store.resolveId(id).catch(() => undefined)) === id
      if (remains) call.cli.say(`DeepSeek Harness's own log of ${id} stays, and is listed again.`)
    } catch (error) {
      call.cli.say(errorMessage(error))
    }
  }
  call.report({ removed }, () => removed.map((id) => `Deleted ${id}`))
  return removed.length === call.words.length ? 0 : 1
}

/** A log as it is, or a snapshot as a new session of the folder `cwd`. */
export function asLoadable(log: LogFile, cwd: string = process.cwd()): StoredSession {
  if (log.kind === 'log') return log
  if (log.kind === 'abridged') {
    const message = 'This snapshot leaves out events or fields, so it can only be shown or exported as Markdown.'
    throw new HarnessError(message, 'SESSION_ABRIDGED')
  }
  const { meta, events } = fillSnapshot(log, { cwd })
  const time = Date.now()
  return { meta: { ...meta, createdAt: time }, events: events.map((event) => ({ ...event, time })) }
}
