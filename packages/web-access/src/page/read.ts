import type { Context } from '@deepseek-ai/cordis'
import { headOf } from '@dsh-keel/dsh-common'
import { CallId } from '@dsh-keel/dsh-llm'
import { ToolArgsError, type ToolExecution } from '@dsh-keel/dsh-tools'
import type {} from '../index.ts'
import type { WebFetchResult } from '../types.ts'
import { toMarkdown } from './markdown.ts'

export interface PagePart extends WebFetchResult {
  totalChars: number
  /** Where the next part starts, if there is one. */
  nextOffset?: number
}

const MAX_KEPT_PAGES = 4

/** Each agent's last long pages, so that their later parts come from the same copy and need no new request. */
const keptPages = new WeakMap<object, Map<string, WebFetchResult>>()

/** One part of a page, as Markdown if it was HTML. */
export async function readPage(
  ctx: Context,
  { url, offset = 0 }: { url: string; offset?: number },
  maxChars: number,
  exec: ToolExecution,
): Promise<PagePart> {
  if (offset < 0) throw new ToolArgsError(['offset must not be negative'])
  const kept = (exec.agent && keptPages.get(exec.agent)) ?? new Map<string, WebFetchResult>()
  if (exec.agent) keptPages.set(exec.agent, kept)
  const page = (offset > 0 && kept.get(url)) || (await fetchAsText(ctx, url, exec))
  const { content: text } = page.body
  kept.delete(url)
  if (text.length > maxChars) kept.set(url, page)
  if (kept.size > MAX_KEPT_PAGES) kept.delete(kept.keys().next().value!)
  if (offset > 0 && offset >= text.length) {
    throw new ToolArgsError([`offset is past the end of the page, which has ${text.length} characters`])
  }

  const rest = text.slice(offset)
  const content = rest.length > maxChars ? toLineEnd(headOf(rest, maxChars)) : rest
  const hasMore = content.length < rest.length
  return {
    ...page,
    body: { kind: 'text', content },
    truncated: page.truncated || hasMore,
    totalChars: text.length,
    ...(hasMore && { nextOffset: offset + content.length }),
  }
}

async function fetchAsText(ctx: Context, address: string, exec: ToolExecution): Promise<WebFetchResult> {
  const { agent, callId, name, signal, rootCallId, token: parent } = exec
  // Rules and guards judge the new address as if the model had given it, or a redirect would get around them.
  const refuseRedirect = async ({ href }: URL): Promise<string | undefined> => {
    const call = { callId: CallId(`${callId}:redirect`), name, arguments: { url: href } }
    const run = ctx.tools.begin({ ...call, agent, signal, parent, rootCallId })
    if (await run.admit()) return undefined
    const result = await run.settle()
    return result.isError ? result.error.message : 'It was refused.'
  }
  const caller = { agent, callId, name, refuseRedirect }
  const { url, statusCode, body, truncated } = await ctx.web.fetch({ url: address }, signal, caller)
  const content = body.kind === 'html' ? await toMarkdown(body.content, url, exec.signal) : body.content
  return { url, statusCode, body: { kind: 'text', content }, truncated: Boolean(truncated) }
}

/** Drops an unfinished last line, unless that would lose more than half. */
function toLineEnd(text: string): string {
  const end = text.lastIndexOf('\n') + 1
  return end > text.length / 2 ? text.slice(0, end) : text
}
