import type { Context } from '@deepseek-ai/cordis'
import { textOf, type GenerateOptions, type StreamChunk } from '@deepseek-ai/dsh-llm'
import { callTool, say, ScriptedModel } from '@dsh-keel/dsh-testkit'

export const name = 'mock-adapter'
export const inject: string[] = ['llm']

/** Loads the web tools, searches, fetches the first source and repeats what it got. */
function research({ tools, messages }: GenerateOptions): StreamChunk[] {
  if (!tools?.some((tool) => tool.name === 'web_search')) return callTool('tool_search', { query: 'web' })
  const last = messages.flatMap(({ content }) => content).findLast((block) => block.type === 'tool-result')
  const text = textOf(last?.content ?? [])
  if (text.startsWith('1. ')) return callTool('web_fetch', { url: /http\S+/.exec(text)?.[0] })
  if (/^(?:Fetched|Error)/.test(text)) return say(text.replace(/(?<=localhost:)\d+/g, 'PORT'))
  return callTool('web_search', { queries: ['high water'] })
}

export function apply(ctx: Context): void {
  ctx.llm.registerAdapter(['mock'], new ScriptedModel(research))
}
