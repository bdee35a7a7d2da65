import type { Context } from '@deepseek-ai/cordis'
import { HarnessError } from '@dsh-keel/dsh-common'
import { diffRequests, requestAt, type LoggedRequest } from '@dsh-keel/dsh-session-view/inspect'
import type { Feed } from '../live/feed.ts'
import type { EntryDetail, StepDetail } from '../protocol.ts'
import { cardMaker } from './rows.ts'

const MAX_DIFF_MESSAGES = 50
const NO_REQUEST: LoggedRequest = { config: {}, system: '', tools: [], messages: [] }

export function entryDetail(ctx: Context, { header, view }: Feed, index: number): EntryDetail {
  const entry = view.entries[index]
  if (!entry) throw new HarnessError(`The session has no entry ${index}.`, 'NOT_FOUND')
  if (entry.kind !== 'call') return { entry }
  return { entry, card: cardMaker(ctx, header.id)(entry) }
}

/** `index` counts the session's steps from 0, across its turns. */
export function requestOf({ view, events }: Feed, index: number): LoggedRequest {
  const step = view.steps[index]
  const request = step && requestAt(events, step)
  if (!request) throw new HarnessError(`The session has no step with the index ${index}.`, 'NOT_FOUND')
  return request
}

export function stepDetail(feed: Feed, index: number): StepDetail {
  const request = requestOf(feed, index)
  const { messages, ...rest } = request
  const { added, removed, ...diff } = diffRequests(index > 0 ? requestOf(feed, index - 1) : NO_REQUEST, request)
  return {
    ...rest,
    messageCount: messages.length,
    diff: {
      ...diff,
      added: added.slice(0, MAX_DIFF_MESSAGES),
      addedCount: added.length,
      removed: removed.slice(0, MAX_DIFF_MESSAGES),
      removedCount: removed.length,
    },
  }
}
