import { once } from 'node:events'
import { onAbort, sleep } from '@dsh-keel/dsh-common'
import type { Entry } from '@dsh-keel/dsh-session-view'
import type { Exchange } from '../http/router.ts'
import type { Feed } from '../live/feed.ts'
import type { Update } from '../protocol.ts'
import { cardMaker, rowOf } from './rows.ts'
import type { Services } from './services.ts'
import { stateOf } from './state.ts'

/** Changes within this time travel together, however fast the model streams. */
const BATCH_MS = 40

/** Everything from `from` on. The last turn and step that a page has may have changed since, so they are sent again. */
export function updateOf(
  services: Services,
  feed: Feed,
  entries: Iterable<Entry> = feed.view.entries,
  from: { turn: number; step: number } = { turn: 0, step: 0 },
): Update {
  const makeCard = cardMaker(services.ctx, feed.header.id)
  return {
    state: stateOf(services, feed),
    rows: Array.from(entries, (entry) => rowOf(entry, makeCard)),
    steps: feed.view.steps.slice(from.step),
    firstTurn: from.turn,
    turns: feed.view.turns.slice(from.turn),
  }
}

/**
 * Sends the session as JSON lines until the client goes. A client that reads slowly
 * gets fewer, larger updates; nothing piles up for it.
 * @throws why the feed ended, if it does.
 */
export async function streamSession(services: Services, feed: Feed, { response, signal }: Exchange): Promise<void> {
  const { view } = feed
  const stop = AbortSignal.any([signal, feed.ended])
  const unsent = new Set(view.entries)
  let from = { turn: 0, step: 0 }
  let wake = (): void => {}
  const listener = (changed: readonly Entry[]): void => {
    for (const entry of changed) unsent.add(entry)
    wake()
  }
  feed.listeners.add(listener)
  const stopListening = onAbort(stop, () => wake())

  try {
    response.writeHead(200, { 'content-type': 'application/x-ndjson; charset=utf-8' })
    for (;;) {
      const changed = new Promise<void>((resolve) => (wake = resolve))
      const line = `${JSON.stringify(updateOf(services, feed, unsent, from))}\n`
      unsent.clear()
      from = { turn: Math.max(0, view.turns.length - 1), step: Math.max(0, view.steps.length - 1) }
      if (!response.write(line)) await once(response, 'drain', { signal })
      stop.throwIfAborted()
      await changed
      await sleep(BATCH_MS, stop)
    }
  } finally {
    feed.listeners.delete(listener)
    stopListening()
  }
}
