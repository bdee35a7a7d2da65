import { HarnessError } from '@dsh-keel/dsh-common'
import { fieldsOf, parseArguments, type CallEntry, type SessionView } from '@dsh-keel/dsh-session-view'
import type { Feed } from '../live/feed.ts'
import type { Relatives, SessionItem } from '../protocol.ts'
import { itemOf } from './listing.ts'
import type { Services } from './services.ts'

export async function relativesOf(services: Services, id: string): Promise<Relatives> {
  const feed = await services.feeds.get(id)
  const { parentSession, origin } = feed.header
  const summaries = await services.ctx.sessionPersistence.summaries()
  const subagentsOf = ({ header: { id: parentId }, view }: Feed): Relatives['subagents'] => {
    const children = summaries.filter(
      ({ header }) => header?.origin === 'subagent' && header.parentSession === parentId,
    )
    return withCalls(
      view,
      children.map((summary) => itemOf(services, summary)),
    )
  }
  const parent = summaries.find((summary) => summary.id === parentSession)
  const starter = parent && origin === 'subagent' && (await services.feeds.get(parent.id).catch(() => undefined))
  const call = starter ? subagentsOf(starter).find((child) => child.id === id)?.call : undefined
  return { parent: parent && { ...itemOf(services, parent), call }, subagents: subagentsOf(feed) }
}

/**
 * Titles each subagent by its task, and finds the call that started it, which no log names. It is the call that was
 * running when the subagent began, and of several such the first that gave that task and has no subagent yet.
 */
function withCalls({ entries, status }: SessionView, children: readonly SessionItem[]): Relatives['subagents'] {
  const calls = entries.filter((entry) => entry.kind === 'call')
  const taken = new Set<CallEntry | undefined>()
  return children
    .toSorted((a, b) => a.createdAt! - b.createdAt!)
    .map((child) => {
      // The first message of a forked subagent is its parent's, so the account's name for it is the better one.
      const task = status.parts.find(({ sessionId }) => sessionId === child.id)?.name ?? child.title
      const running = calls.filter((call) => wasRunning(call, child.createdAt!))
      const call = running.find((each) => !taken.has(each) && givesTask(each, task)) ?? running[0]
      taken.add(call)
      return { ...child, title: task, call: call?.index }
    })
}

function wasRunning({ time = Infinity, state, durationMs = 0, waitedMs = 0 }: CallEntry, at: number): boolean {
  return time <= at && (state === 'running' || state === 'unfinished' || at <= time + durationMs + waitedMs)
}

/** `task` may have been cut short, and put on one line. */
function givesTask(call: CallEntry, task: string): boolean {
  const { prompt } = fieldsOf(parseArguments(call.arguments))
  const squeezed = (text: string): string => text.replace(/\s+|…$/g, '')
  return typeof prompt === 'string' && squeezed(prompt).startsWith(squeezed(task))
}

/** Gives the id back if a person may write that session. */
export async function writable({ feeds }: Services, id: string): Promise<string> {
  if ((await feeds.get(id)).header.origin !== 'subagent') return id
  throw new HarnessError("A subagent's session is written only by its parent. Fork it to go on.", 'SESSION_READ_ONLY')
}
