import type { Context } from '@deepseek-ai/cordis'
import type {} from '@dsh-keel/dsh-session/persistence'

/**
 * Deletes a stored session with the sessions of its subagents, at any depth, and their images and temp files.
 * Forks are sessions of their own, and stay.
 * @throws what the store throws. If the session itself is locked or missing, nothing is deleted.
 */
export async function deleteSession(ctx: Context, id: string): Promise<void> {
  const { byteStoreOf, removeSession } = await import('@dsh-keel/dsh-attachment/sessions')
  const { removeSessionTempFiles } = await import('@dsh-keel/dsh-sandbox-local')
  const store = ctx.get('sessionPersistence')!
  const children = new Map<string | undefined, string[]>()
  for (const { id: child, header } of await store.summaries()) {
    if (header?.origin !== 'subagent') continue
    if (!children.has(header.parentSession)) children.set(header.parentSession, [])
    children.get(header.parentSession)!.push(child)
  }
  // A set visits what is added to it during the loop.
  const doomed = new Set([id])
  for (const each of doomed) {
    await removeSession(store, byteStoreOf(ctx), each)
    removeSessionTempFiles(each)
    for (const child of children.get(each) ?? []) doomed.add(child)
  }
}
