import { byteStoreOf, imageIdsIn, imagesOf, storeBeside, withoutImages } from '@dsh-keel/dsh-attachment/sessions'
import { count } from '@dsh-keel/dsh-common'
import type { SessionEvent } from '@dsh-keel/dsh-session'
import type { Cli } from '../../cli.ts'
import { openStoreContext, resolveTarget } from './sources.ts'

type Images = Awaited<ReturnType<typeof imagesOf>>['found']

/** The images of the session or log file that a word names. One that is lost gets a warning, and stops nothing. */
export async function readImages(cli: Cli, word: string | undefined, events: readonly SessionEvent[]): Promise<Images> {
  if (imageIdsIn(events).size === 0) return new Map()
  const { path } = await resolveTarget(cli, word)
  const own = byteStoreOf(await openStoreContext(cli))
  const { found, missing } = await imagesOf(events, path === undefined ? [own] : [storeBeside(path), own])
  if (missing.length > 0)
    cli.say(`warning: ${count(missing.length, 'image')} of this session cannot be found, and will not be shown.`)
  return found
}

/** Puts a log's images into the user's store, and returns the events to store. Call it before they are stored. */
export async function adoptImages(
  cli: Cli,
  word: string | undefined,
  events: readonly SessionEvent[],
): Promise<readonly SessionEvent[]> {
  for (const [id, data] of await readImages(cli, word, events))
    await byteStoreOf(await openStoreContext(cli)).put(id, data)
  return withoutImages(events)
}
