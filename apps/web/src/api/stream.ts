import { onAbort, sleep } from '@dsh-keel/dsh-common'
import type { Feed } from '../live/feed.ts'
import type { Update } from '../protocol.ts'
import { cardMaker, rowOf } from './rows.ts'
import type { Services } from './services.ts'
import { stateOf } from './state.ts'

/** Changes within this time travel together, however fast the model streams. */
const BATCH_MS = 40

/** What has changed after `cursor`, or the whole session. */
export function updateOf(services: Services, feed: Feed, cursor: string | undefined): Update {
  const makeCard = cardMaker(services.ctx, feed.header.id)
  const { isWhole, entries, firstTurn, firstStep } = feed.since(cursor ?? null)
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
 * The session's changes, until `signal` aborts. A reader that is slow gets fewer, larger updates.
 * @throws why the feed ended, if it does.
 */
export async function* updatesOf(
  services: Services,
  feed: Feed,
  cursor: string | undefined,
  signal: AbortSignal,
): AsyncIterable<Update> {
  const stop = AbortSignal.any([signal, feed.ended])
  let wake = (): void => {}
  const listener = (): void => wake()
  feed.listeners.add(listener)
  const stopListening = onAbort(stop, listener)

  try {
    for (;;) {
      const changed = new Promise<void>((resolve) => (wake = resolve))
      const update = updateOf(services, feed, cursor)
      cursor = update.cursor
      yield update
      stop.throwIfAborted()
      await changed
      await sleep(BATCH_MS, stop)
    }
  } finally {
    feed.listeners.delete(listener)
    stopListening()
  }
}
