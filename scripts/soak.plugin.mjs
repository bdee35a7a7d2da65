// The model and the tool of the soak test. The model decides from its history alone, as a real one does,
// so a call that ran but is missing from the log gets made again, and shows twice in the ledger.
import { appendFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { LlmAdapter } from '@deepseek-ai/dsh-llm'
import { defineTool } from '@deepseek-ai/dsh-tools'
import { reply, say, toolCall } from '@dsh-keel/dsh-testkit'

export const name = 'soak'
export const inject = ['llm', 'tools']

const CALLS_PER_TASK = 40

class SoakModel extends LlmAdapter {
  #target

  async *stream({ messages }) {
    const blocks = messages.flatMap((message) => message.content)
    const calls = blocks.filter((block) => block.type === 'tool-call')
    const results = blocks.filter((block) => block.type === 'tool-result')
    if (calls.length !== results.length || calls.some((call, at) => call.id !== results[at].toolCallId)) {
      return yield* say('unpaired calls in the history')
    }

    // Only a call that is reported as never started may be repeated.
    const tried = calls.filter((_, at) => !JSON.stringify(results[at].content).includes('It did not run'))
    const next = Math.max(0, ...tried.map((call) => JSON.parse(call.arguments).n)) + 1
    this.#target ??= next + CALLS_PER_TASK
    if (next >= this.#target) return yield* say('done')
    yield* reply(Array.from({ length: 1 + (next % 3) }, (_, k) => toolCall('mark', { n: next + k })))
  }
}

export function apply(ctx) {
  ctx.llm.registerAdapter(['soak'], new SoakModel())
  ctx.tools.register(
    defineTool({
      name: 'mark',
      description: 'Adds a number to the ledger.',
      parameters: { n: { type: 'number', required: true } },
      output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
      isConcurrencySafe: ({ n }) => n % 4 !== 0,
      async execute({ n }) {
        appendFileSync('ledger.txt', `${n}\n`)
        await sleep(n % 3)
        // Some results span many pages, so that a kill can fall inside a write.
        return '記'.repeat(n % 10 === 0 ? 20_000 : 100)
      },
    }),
  )
  process.stderr.write('soak: loaded\n')
}
