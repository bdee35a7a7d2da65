import type { Context } from '@deepseek-ai/cordis'
import { textOf, type GenerateOptions, type StreamChunk } from '@deepseek-ai/dsh-llm'
import { reply, say, ScriptedModel, toolCall } from '@dsh-keel/dsh-testkit'

export const name = 'mock-adapter'
export const inject: string[] = ['llm']

const ECHO_ARGUMENTS = '{"text":"来自 MockAdapter 的问候"}'

/** Decides as a real model would, from nothing but the request. */
function answer({ messages, tools = [] }: GenerateOptions): StreamChunk[] {
  const thisTurn = messages.slice(messages.findLastIndex(({ source }) => source.kind === 'user'))
  const result = thisTurn.flatMap(({ content }) => content).find((block) => block.type === 'tool-result')
  if (result?.isError) return say(`echo 工具失败了：「${textOf(result.content)}」。`)
  if (result) return say(`echo 工具返回了：「${textOf(result.content)}」。任务完成。`)

  const task = textOf(thisTurn[0]?.content ?? [])
  if (!task.includes('echo') || !tools.some((tool) => tool.name === 'echo'))
    return say(`收到：「${task}」。这次不需要工具。`)
  return reply([
    { type: 'text', text: '我来调用 echo 工具验证一下。' },
    toolCall('echo', ECHO_ARGUMENTS, 'call-echo-1'),
  ])
}

export function apply(ctx: Context): void {
  ctx.llm.registerAdapter(['mock'], new ScriptedModel(answer))
}
