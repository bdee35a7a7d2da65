import { once } from 'node:events'
import { onAbort, sleep } from '@dsh-keel/dsh-common'
import type { Exchange } from '../http/router.ts'
import type { Feed } from '../live/feed.ts'
import type { Update } from '../protocol.ts'
import { cardMaker, rowOf } from './rows.ts'
import type { Services } from './services.ts'
import { stateOf } from './state.ts'

/** Changes within this time travel together, however fast the model streams. */
const BATCH_MS = 40

/** What has changed after `cursor`, or the whole session. */
export function updateOf(services: Services, feed: Feed, cursor: string | null): Update {
  const makeCard = cardMaker(services.ctx, feed.header.id)
  const { isWhole, entries, firstTurn, firstStep } = feed.since(cursor)
  return {
    cursor: feed.cursor,
    isWhole,
    state: stateOf(services, feed),
    rows: entries.map((entry) => rowOf(entry, makeCard, feed.outputs.get(entry))),
    steps: feed.view.steps.slice(firstStep),
    firstTurn,
    turns: feed.view.turns.slice(firstTurn),
  }
}

/**
 * Sends the session as JSON lines until the client goes. A client that reads slowly
 * gets fewer, larger updates; nothing piles up for it.
 * @throws why the feed ended, if it does.
 */
export async function streamSession(services: Services, feed: Feed, exchange: Exchange): Promise<void> {
  const { response, query, signal } = exchange
  const stop = AbortSignal.any([signal, feed.ended])
  let cursor = query.get('since')
  let wake = (): void => {}
  const listener = (): void => wake()
  feed.listeners.add(listener)
  const stopListening = onAbort(stop, listener)

  try {
    response.writeHead(200, { 'content-type': 'application/x-ndjson; charset=utf-8' })
    for (;;) {
      const changed = new Promise<void>((resolve) => (wake = resolve))
      const line = `${JSON.stringify(updateOf(services, feed, cursor))}\n`
      cursor = feed.cursor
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
