import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import type { Spending } from '@dsh-keel/dsh-budget'
import { clip, count, printable } from '@dsh-keel/dsh-common'
import { textOf } from '@dsh-keel/dsh-llm'
import type { Session, SessionEvent } from '@dsh-keel/dsh-session'

const MAX_LINE_CHARS = 160

function dim(text: string): string {
  return process.env.NO_COLOR ? text : `\x1b[2m${text}\x1b[22m`
}

/** Shows on a terminal's stderr what the agents are doing: reasoning as it arrives, and a line for each call. */
export function showProgress(ctx: Context, root: Agent): void {
  let midLine = false
  const endLine = (): void => {
    if (midLine) process.stderr.write('\n')
    midLine = false
  }
  root.ctx.on('agent/assistant-stream', ({ frame }) => {
    if (frame.type === 'end') endLine()
    if (frame.type !== 'chunk' || frame.chunk.type !== 'reasoning-delta' || !frame.chunk.text) return
    process.stderr.write(dim(printable(frame.chunk.text)))
    midLine = !frame.chunk.text.endsWith('\n')
  })
  ctx.on('session/event', (session, event) => {
    const line = describe(ctx, session, event)
    if (!line) return
    endLine()
    const indent = '  '.repeat(session.header.delegationDepth)
    process.stderr.write(`${dim(indent + printable(clip(line.replaceAll('\n', ' '), MAX_LINE_CHARS)))}\n`)
  })
}

function describe(ctx: Context, session: Session, event: SessionEvent): string | undefined {
  switch (event.type) {
    case 'request/context':
      return `${event.data.provider}/${event.data.model}`
    case 'assistant/message': {
      const { content } = event.data.message
      return content.some((block) => block.type === 'tool-call') ? textOf(content).trim() : undefined
    }
    case 'tool/call': {
      const { name } = event.data
      const title = `${titleOf(ctx, session, event.data) ?? event.data.arguments}`
      return `→ ${title.toLowerCase().startsWith(`${name} `) ? title : `${name} ${title}`}`
    }
    case 'tool/result': {
      if (event.surfaceOp !== 'append') return undefined
      const text = textOf(event.data.message.content[0].content, '\n')
      const problem = event.data.error ? text : /^\[(?:sandbox:|exit code:|timed out).*$/m.exec(text)?.[0]
      return problem && `  ✗ ${problem}`
    }
    case 'llm/retry':
      return `${event.data.failure.code}: retry ${event.data.retry} in ${(event.data.delayMs / 1000).toFixed(1)} s`
    case 'compaction/start':
      return 'Compacting the history'
    default:
      return undefined
  }
}

function titleOf(ctx: Context, session: Session, call: { name: string; arguments: string }): string | undefined {
  try {
    return ctx.get('tools')?.get(call.name, ctx.agents.get(session.id))?.presentCall?.(JSON.parse(call.arguments))
      ?.title
  } catch {
    return undefined
  }
}

export function showSummary(sessionId: string, spent: Spending | undefined): void {
  const parts = [`session ${printable(sessionId)}`]
  if (spent) parts.push(count(spent.steps, 'step'), ...describeUsage(spent))
  process.stderr.write(`${dim(parts.join(' · '))}\n`)
}

function describeUsage({ usage, cost }: Spending): string[] {
  const input = usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens
  if (input === 0) return ['no tokens reported']
  return [
    `${input} tokens in, ${usage.outputTokens} out`,
    `cache hits ${Math.round((100 * usage.cacheReadTokens) / input)}%`,
    cost === undefined ? 'cost unknown (no price set)' : `cost $${cost.toFixed(4)}`,
  ]
}
