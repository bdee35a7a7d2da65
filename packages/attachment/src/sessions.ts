// Makes images follow their sessions through export, import and delete. A fork shares its parent's, and needs nothing.
import { isRecord } from '@dsh-keel/dsh-common'
import type { SessionEvent } from '@dsh-keel/dsh-session'
import type { SessionPersistence } from '@dsh-keel/dsh-session/persistence'
import { idOf, isAttachmentId } from './file-store.ts'
import type { AttachmentId, ByteStore } from './index.ts'

export { byteStoreOf, storeBeside } from './file-store.ts'

declare module '@dsh-keel/dsh-session' {
  interface SessionEventMap {
    /** The bytes of an image, in base64. These events end an exported file, and are never stored. */
    'attachment/data': { attachmentId: string; data: string }
  }
}

/** An image that was stored this recently may belong to a message that has not reached its log yet. */
const UNLOGGED_MS = 10 * 60_000

/** The ids of the images that some events refer to, wherever in them a plugin has put a reference. */
export function imageIdsIn(value: unknown, ids: Set<AttachmentId> = new Set()): Set<AttachmentId> {
  if (isRecord(value) && isAttachmentId(value.attachmentId)) ids.add(value.attachmentId)
  else if (typeof value === 'object' && value) for (const inner of Object.values(value)) imageIdsIn(inner, ids)
  return ids
}

/** The bytes of a log's images: from its own `attachment/data` events, or else from the first store that has them. */
export async function imagesOf(
  events: readonly SessionEvent[],
  stores: readonly ByteStore[],
): Promise<{ found: Map<AttachmentId, Uint8Array>; missing: AttachmentId[] }> {
  const packed = new Map(
    events.flatMap(({ type, data }) => (type === 'attachment/data' ? [[data.attachmentId, String(data.data)]] : [])),
  )
  const found = new Map<AttachmentId, Uint8Array>()
  const missing: AttachmentId[] = []
  for (const id of imageIdsIn(events)) {
    let data: Uint8Array | undefined = packed.has(id) ? Buffer.from(packed.get(id)!, 'base64') : undefined
    for (const store of stores) data ??= await store.get(id)
    if (data && idOf(data) === id) found.set(id, data)
    else missing.push(id)
  }
  return { found, missing }
}

export function inBase64(images: ReadonlyMap<AttachmentId, Uint8Array>): Map<string, string> {
  return new Map([...images].map(([id, bytes]) => [id, Buffer.from(bytes).toString('base64')]))
}

/** The events of a file, less the images that end it. */
export function withoutImages(events: readonly SessionEvent[]): readonly SessionEvent[] {
  return events.slice(0, events.findLastIndex(({ type }) => type !== 'attachment/data') + 1)
}

/** The events followed by the bytes of each image, so that one file holds the whole session. */
export function withImages(
  events: readonly SessionEvent[],
  images: ReadonlyMap<AttachmentId, Uint8Array>,
): SessionEvent[] {
  const own = withoutImages(events)
  return [...own, ...imageEvents(images, own.length, own.at(-1)?.time)]
}

/** The events that carry images at the end of an exported file. */
export function imageEvents(images: ReadonlyMap<AttachmentId, Uint8Array>, firstSeq: number, time = 0): SessionEvent[] {
  return [...inBase64(images)].map(([attachmentId, data], index) => ({
    type: 'attachment/data',
    seq: firstSeq + index,
    time,
    data: { attachmentId, data },
    ignorable: true,
  }))
}

/** Deletes a session, and those of its images that no other session refers to. */
export async function removeSession(sessions: SessionPersistence, store: ByteStore, id: string): Promise<void> {
  // A session that cannot be read can still be deleted.
  const { events = [] } = (await sessions.readFrom(id, 0).catch(() => undefined)) ?? {}
  const unused = imageIdsIn(events)
  if (unused.size === 0) return sessions.remove(id)
  const { updatedAt = 0 } = (await sessions.summaries()).find((summary) => summary.id === id) ?? {}
  await sessions.remove(id)

  for (const other of await sessions.summaries()) {
    const log = await sessions.readFrom(other.id, 0).catch(() => undefined)
    // A damaged session may need any of them once it is repaired.
    if (!log) return
    for (const used of imageIdsIn(log.events)) unused.delete(used)
    if (unused.size === 0) return
  }
  const inUseSince = (await sessions.summaries()).some(({ holder }) => holder)
    ? Math.max(updatedAt, Date.now() - UNLOGGED_MS)
    : Infinity
  for (const image of unused) if (((await store.savedAt(image)) ?? 0) <= inUseSince) await store.remove(image)
}
