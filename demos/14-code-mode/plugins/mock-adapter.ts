import type { Context } from '@deepseek-ai/cordis'
import { estimateTokens, textOf, type GenerateOptions, type StreamChunk } from '@deepseek-ai/dsh-llm'
import { callTool, reply, say, ScriptedModel, toolCall } from '@dsh-keel/dsh-testkit'

export const name = 'mock-adapter'
export const inject: string[] = ['llm']

const FILE_COUNT = 200
const PROGRAM = `
const found: string[] = []
for (let n = 1; n <= ${FILE_COUNT}; n++) {
  const { lines } = await tools.read({ file_path: \`manifests/\${n}.json\` })
  const { name, license } = JSON.parse(lines.map((line) => line.text).join('\\n'))
  if (license !== 'MIT') found.push(name)
}
return found.join(', ')`

function resultsIn({ messages }: GenerateOptions): string[] {
  const blocks = messages.flatMap(({ content }) => content)
  return blocks.flatMap((block) => (block.type === 'tool-result' ? textOf(block.content) : []))
}

/** Loads `run_code` if it is not listed yet, and runs the program. A string is the answer. */
function withProgram(request: GenerateOptions): StreamChunk[] | string {
  if (!request.tools?.some((tool) => tool.name === 'run_code')) return callTool('tool_search', { query: 'run_code' })
  const result = resultsIn(request).find((text) => !text.startsWith('run_code is loaded'))
  return result ?? callTool('run_code', { code: PROGRAM, description: 'Check every licence' })
}

/** Reads the files itself, several in each step. */
function withCalls(request: GenerateOptions, callsPerStep: number): StreamChunk[] | string {
  const files = resultsIn(request)
  const length = Math.min(callsPerStep, FILE_COUNT - files.length)
  const next = Array.from({ length }, (_, index) => `manifests/${files.length + index + 1}.json`)
  if (next.length > 0) return reply(next.map((path) => toolCall('read', { file_path: path })))
  return files.flatMap((text) => (text.includes('"MIT"') ? [] : (/package-\d+/.exec(text) ?? []))).join(', ')
}

/** Everything that a provider would be sent, as Keel estimates it. */
function tokensOf({ system, tools, messages }: GenerateOptions): number {
  return estimateTokens(`${system}${JSON.stringify([tools, messages.map(({ content }) => content)])}`)
}

/** The task is `program`, or the number of calls to make in each step. */
export function apply(ctx: Context): void {
  const sizes: number[] = []
  const model = new ScriptedModel((request) => {
    sizes.push(tokensOf(request))
    const task = textOf(request.messages.find(({ source }) => source.kind === 'user')!.content)
    const next = task === 'program' ? withProgram(request) : withCalls(request, Number(task))
    if (typeof next !== 'string') return next
    const total = sizes.reduce((sum, size) => sum + size)
    return say(`Not MIT: ${next}\nSteps: ${sizes.length}\nTokens: ${total} in all, ${sizes.at(-1)} in the last request`)
  })
  ctx.llm.registerAdapter(['mock'], model)
}
