import { scratch, type DshOptions, type DshResult, type Scratch } from '../../../test/support/index.ts'

/** A model that calls the tools named in `CALLS`, one a step, and then answers with their results. */
const MODEL = `
import { LlmAdapter } from '@deepseek-ai/dsh-llm'
export const inject = ['llm']
const calls = process.env.CALLS?.split(',') ?? []
class Model extends LlmAdapter {
  async *stream({ messages, tools, model }) {
    const results = messages.flatMap((message) => message.content).filter((block) => block.type === 'tool-result')
    const name = calls[results.length]
    const text = results.map((result) => result.content[0].text).join(' ') || 'answer from ' + model
    if (process.env.OFFERED) console.log('offered', tools.find((tool) => tool.name === process.env.OFFERED).description)
    const block = name ? { type: 'tool-call', id: 'call-' + results.length, name, arguments: '{}' } : { type: 'text', text }
    yield { type: 'block-start', index: 0, blockType: block.type }
    yield { type: 'block-end', index: 0, block }
    yield { type: 'finish', reason: { kind: name ? 'tool-calls' : 'stop' } }
  }
}
export const apply = (ctx) => ctx.llm.registerAdapter(['mock'], new Model())
`

const MODEL_PATCH = `
- insert: [{ id: model, name: ./model.mjs }]
- id: agent-default-model
  config: { provider: mock, model: one }
`

/** The source of a plugin with one tool, whose body is `code`. */
export function toolPlugin(name: string, code: string, description = 'A tool'): string {
  return `
import { defineTool } from '@deepseek-ai/dsh-tools'
export const inject = ['tools']
export const apply = (ctx) => ctx.tools.register(defineTool({
  name: '${name}', description: '${description}', parameters: {},
  output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
  async execute(_args, exec) { ${code} },
}))`
}

/** A workspace with a scripted model. `args` selects it, and a patch that inserts `plugin.ts` if there is one. */
export function withModel(files: Record<string, string> = {}): Scratch & { args: string[] } {
  const box = scratch({
    'model.mjs': MODEL,
    'model.yml': MODEL_PATCH,
    'patch.yml': 'plugin.ts' in files ? '- insert:\n    - { id: mine, name: ./plugin.ts }\n' : '[]',
    ...files,
  })
  return { ...box, args: ['--patch', 'model.yml', '--patch', 'patch.yml'] }
}

/** Runs a task on the stock headless profile. */
export function runTask(files: Record<string, string>, args: string[] = [], options?: DshOptions): Promise<DshResult> {
  const box = withModel(files)
  return box.dsh([...box.args, ...args, 'go'], options)
}

/** Runs `cordis.yml`, which by default holds the first file as its only row. */
export function runWiring(
  files: Record<string, string>,
  args: string[] = [],
  options?: DshOptions,
): Promise<DshResult> {
  const box = scratch({ 'cordis.yml': `- name: ./${Object.keys(files)[0]}\n`, ...files })
  return box.dsh(['--config', 'cordis.yml', ...args], options)
}
