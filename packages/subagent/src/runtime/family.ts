import type { Context } from '@deepseek-ai/cordis'
import type {} from '@dsh-keel/dsh-agent'
import type { SessionHeader } from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-session/persistence'
import { foldSubagentDescriptor } from './descriptor.ts'
import type { SubagentListEntry } from './types.ts'

export type SubagentDescendant = SubagentListEntry & { parentId: string; depth: number }

/** The subagents below a session, open or stored, each followed by its own. Only their logs are read. */
export async function descendantsOf(ctx: Context, rootId: string, maxDepth: number): Promise<SubagentDescendant[]> {
  const [sessions, store] = [ctx.get('sessions'), ctx.get('sessionPersistence')]
  const headers = [...((await store?.list()) ?? []), ...(sessions?.list() ?? []).map(({ header }) => header)]
  const childrenOf = new Map<string, SessionHeader[]>()
  for (const header of new Map(headers.map((each) => [each.id, each])).values()) {
    const { id, origin, parentSession: parentId } = header
    // Leaving out the root keeps a loop in imported headers from being followed for ever.
    if (origin !== 'subagent' || parentId === undefined || id === rootId) continue
    if (!childrenOf.has(parentId)) childrenOf.set(parentId, [])
    childrenOf.get(parentId)!.push(header)
  }

  const found: SubagentDescendant[] = []
  const visit = async (parentId: string, depth: number): Promise<void> => {
    for (const { id } of childrenOf.get(parentId)?.sort((a, b) => a.createdAt - b.createdAt) ?? []) {
      // A child whose log is damaged is still listed, without its label.
      const log = sessions?.get(id) ?? (await store?.readFrom(id, 0).catch(() => undefined))
      const { mode = 'one-shot', label } = foldSubagentDescriptor(log?.events ?? []) ?? {}
      const activity = ctx.get('agents')?.get(id)?.status === 'running' ? 'running' : 'inactive'
      found.push({ kind: 'child', id, mode, label, activity, hasChildren: childrenOf.has(id), parentId, depth })
      if (depth < maxDepth) await visit(id, depth + 1)
    }
  }
  await visit(rootId, 1)
  return found
}
