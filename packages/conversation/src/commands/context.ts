// `/context`: what fills the model's window.
import { count } from '@dsh-keel/dsh-common'
import { estimateTokens, type Message } from '@dsh-keel/dsh-llm'
import { formatTokens } from '@dsh-keel/dsh-session-view'
import { renderPart } from '@dsh-keel/dsh-system-prompt'
import { viewOf } from '../view.ts'
import type { BuiltIn } from './types.ts'

const LISTED = 8

/** Estimated tokens, by heading and then by plugin or tool. */
type Tally = Map<string, Map<string, number>>

export const context: BuiltIn = {
  name: 'context',
  description: 'Show what fills the context window, by plugin and tool',
  input: { hint: '[all]' },
  async run({ ctx, chat: { agent }, signal }, argument) {
    const tally: Tally = new Map()
    const {
      sections = [],
      tools = [],
      variables = {},
    } = (await ctx.get('systemPrompt')?.assemble({ agent, signal })) ?? {}
    for (const part of sections) add(tally, 'System prompt', part.plugin ?? part.name, renderPart(part, variables))
    for (const tool of tools) {
      const owner = ctx.get('tools')?.ownerOf(tool.name, agent)
      add(tally, 'Tool definitions', owner ? `${tool.name} (${owner})` : tool.name, JSON.stringify(tool))
    }
    addMessages(tally, agent.session.deriveMessages())

    const { contextTokens, contextWindow } = (await viewOf(ctx, agent.session)).status
    const total = sum([...tally.values()].map((rows) => sum(rows.values())))
    const share = contextWindow
      ? ` of ${formatTokens(contextWindow)} (${Math.round((100 * total) / contextWindow)}%)`
      : ''
    const counted = contextTokens ? ` The provider last counted ${formatTokens(contextTokens)}.` : ''
    const limit = argument === 'all' ? Infinity : LISTED
    const lines = [...tally].flatMap(([heading, rows]) => {
      const sorted = [...rows].sort((a, b) => b[1] - a[1])
      const rest = sorted.splice(limit).map(([, tokens]) => tokens)
      if (rest.length > 0) sorted.push([`${count(rest.length, 'other')} (/context all)`, sum(rest)])
      return [row(sum(rows.values()), heading), ...sorted.map(([name, tokens]) => row(tokens, `  ${name}`))]
    })
    return [`About ${formatTokens(total)} tokens${share}, estimated.${counted}`, ...lines].join('\n')
  },
}

function addMessages(tally: Tally, messages: readonly Message[]): void {
  const toolNames = new Map<string, string>()
  for (const { role, source, content } of messages) {
    if (role === 'system') continue
    for (const block of content) {
      if (block.type === 'tool-call') toolNames.set(block.id, block.name)
      const callId = block.type === 'tool-call' ? block.id : block.type === 'tool-result' ? block.toolCallId : undefined
      if (callId) add(tally, 'Calls and their results', toolNames.get(callId) ?? 'unknown', [block])
      else if (source.kind === 'user') add(tally, 'Conversation', 'your messages', [block])
      else if (role === 'assistant')
        add(tally, 'Conversation', block.type === 'reasoning' ? 'reasoning' : 'replies', [block])
      else add(tally, 'Messages from plugins', source.kind === 'plugin' ? source.plugin : source.kind, [block])
    }
  }
}

function add(tally: Tally, heading: string, name: string, content: Parameters<typeof estimateTokens>[0]): void {
  const tokens = estimateTokens(content)
  const rows = tally.get(heading) ?? new Map<string, number>()
  if (tokens > 0) tally.set(heading, rows.set(name, (rows.get(name) ?? 0) + tokens))
}

function row(tokens: number, label: string): string {
  return `${formatTokens(tokens).padStart(6)}  ${label}`
}

function sum(numbers: Iterable<number>): number {
  return [...numbers].reduce((total, each) => total + each, 0)
}
