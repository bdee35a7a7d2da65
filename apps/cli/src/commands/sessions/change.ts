import { errorMessage } from '@dsh-keel/dsh-common'
import { deleteSession, planFork } from '@dsh-keel/dsh-conversation'
import { Session } from '@dsh-keel/dsh-session'
import { adoptImages } from './images.ts'
import type { Invocation } from './invocation.ts'
import { asLoadable } from './snapshots.ts'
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
