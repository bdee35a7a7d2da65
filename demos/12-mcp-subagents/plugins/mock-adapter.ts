import type { Context } from '@deepseek-ai/cordis'
import { textOf, type GenerateOptions, type StreamChunk } from '@deepseek-ai/dsh-llm'
import { callTool, reply, say, ScriptedModel, toolCall } from '@dsh-keel/dsh-testkit'

export const name = 'mock-adapter'
export const inject: string[] = ['llm']

function resultsIn({ messages }: GenerateOptions): string[] {
  const blocks = messages.flatMap(({ content }) => content)
  return blocks.flatMap((block) => (block.type === 'tool-result' ? textOf(block.content).trim() : []))
}

/** Lists the notes, gives each to a subagent, and gathers their answers. */
function lead(request: GenerateOptions): StreamChunk[] {
  const [listing, ...answers] = resultsIn(request)
  if (listing === undefined) return callTool('mcp__notes__list_directory', { path: '.' })
  if (answers.length > 0) return say(answers.join('\n'))
  const files = listing.match(/\S+\.txt/g) ?? []
  return reply(
    files.map((file) =>
      toolCall('subagent', { description: file, prompt: file, preset: 'reader', run_in_background: false }),
    ),
  )
}

/** Reads the note that its task names. */
function reader(request: GenerateOptions): StreamChunk[] {
  const task = request.messages.find(({ source }) => source.kind === 'plugin' && source.form === 'task')
  const path = textOf(task?.content ?? [])
  const [note] = resultsIn(request)
  if (note === undefined) return callTool('mcp__notes__read_text_file', { path })
  return say(`${path}: ${note} (read by a subagent with ${request.tools?.length} tool)`)
}

export function apply(ctx: Context): void {
  ctx.llm.registerAdapter(
    ['mock'],
    new ScriptedModel((request) => (request.model === 'reader' ? reader : lead)(request)),
  )
}
