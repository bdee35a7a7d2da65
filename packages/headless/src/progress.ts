import type { Context } from '@deepseek-ai/cordis'
import { clip, printable, type Places } from '@dsh-keel/dsh-common'
import type { Conversation } from '@dsh-keel/dsh-conversation'
import { textOf, type LlmFailure } from '@dsh-keel/dsh-llm'
import { callIn, resultIn, type SessionEvent } from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-tools'
import type { EmitJson } from './json-events.ts'

const MAX_LINE_CHARS = 160
/** A shorter wait is over before anyone wonders why the run is quiet. */
const NOTICEABLE_WAIT_MS = 2000

function dim(text: string, env: Places['env']): string {
  return env.NO_COLOR ? text : `\x1b[2m${text}\x1b[22m`
}

/** Shows on a terminal's stderr what the agents are doing: reasoning as it arrives, and a line for each call. */
export function showProgress(ctx: Context, chat: Conversation, env: Places['env']): void {
  let midLine = false
  const endLine = (): void => {
    if (midLine) process.stderr.write('\n')
    midLine = false
  }
  chat.subscribe((news) => {
    if (news.type === 'stream' && news.frame.type === 'end') endLine()
    if (news.type === 'thinking') {
      process.stderr.write(dim(printable(news.text), env))
      midLine = !news.text.endsWith('\n')
    }
    if (news.type !== 'log' && news.type !== 'subagent') return
    const { sessionId, depth } = news.type === 'subagent' ? news : { sessionId: chat.id, depth: 0 }
    const line = describe(ctx, sessionId, news.event)
    if (!line) return
    endLine()
    process.stderr.write(
      `${dim('  '.repeat(depth) + printable(clip(line.replaceAll('\n', ' '), MAX_LINE_CHARS)), env)}\n`,
    )
  })
}

/** Says why the run pauses before a retry: on stderr, terminal or not, and as an event of `--json`. */
export function announceWaits(ctx: Context, chat: Conversation, emit: EmitJson | undefined): void {
  const announce = ({ delayMs, failure: { code, message } }: { delayMs: number; failure: LlmFailure }): void => {
    emit?.({ type: 'status', phase: 'retry', delayMs, code, message })
    if (delayMs < NOTICEABLE_WAIT_MS) return
    process.stderr.write(
      printable(
        `dsh: Waiting ${Math.round(delayMs / 1000)} s to retry after ${code}: ${clip(message, MAX_LINE_CHARS)}\n`,
      ),
    )
  }
  chat.subscribe((news) => 'event' in news && news.event.type === 'llm/retry' && announce(news.event.data), {
    replies: false,
  })
  // The requests of the reviewer and of compaction are no steps, so their retries are not in the log.
  ctx.on('llm/retry-wait', announce)
}

function describe(ctx: Context, sessionId: string, event: SessionEvent): string | undefined {
  switch (event.type) {
    case 'request/context':
      return `${event.data.provider}/${event.data.model}`
    case 'assistant/message': {
      const { content } = event.data.message
      return content.some((block) => block.type === 'tool-call') ? textOf(content).trim() : undefined
    }
    case 'tool/call':
    case 'tool/ptc-dispatch-start': {
      const call = callIn(event)!
      const { name } = call
      const title = `${titleOf(ctx, sessionId, call) ?? call.arguments}`
      return `${call.parentCallId ? '  ' : ''}→ ${title.toLowerCase().startsWith(`${name} `) ? title : `${name} ${title}`}`
    }
    case 'tool/result':
    case 'tool/ptc-dispatch': {
      if (typeof event.surfaceOp === 'object') return undefined
      const text = textOf(resultIn(event)!.message.content[0].content, '\n')
      const problem = event.data.error ? text : /^\[(?:sandbox:|exit code:|timed out).*$/m.exec(text)?.[0]
      return problem && `  ✗ ${problem}`
    }
    case 'llm/retry':
      return event.data.delayMs >= NOTICEABLE_WAIT_MS
        ? undefined
        : `${event.data.failure.code}: retry ${event.data.retry} in ${(event.data.delayMs / 1000).toFixed(1)} s`
    case 'compaction/start':
      return 'Compacting the history'
    default:
      return undefined
  }
}

function titleOf(ctx: Context, sessionId: string, call: { name: string; arguments: string }): string | undefined {
  try {
    return ctx.get('tools')?.get(call.name, ctx.agents.get(sessionId))?.presentCall?.(JSON.parse(call.arguments))?.title
  } catch {
    return undefined
  }
}

export async function showSummary({ id, spend }: Conversation, env: Places['env']): Promise<void> {
  const { describeSpend } = await import('@dsh-keel/dsh-session-view')
  const parts = [
    `session ${printable(id)}`,
    `tokens ${describeSpend(spend)}`,
    ...(spend.unpriced ? ['cost unknown (no price set)'] : []),
  ]
  process.stderr.write(`${dim(parts.join(' · '), env)}\n`)
}
