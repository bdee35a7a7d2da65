import { randomUUID } from 'node:crypto'
import { createUserMessage, LlmAdapter } from '@deepseek-ai/dsh-llm'
import { defineTool } from '@deepseek-ai/dsh-tools'

const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g

/** JSON that is the same from run to run: sorted keys, and no ids or scratch paths. */
export function plain(value) {
  if (typeof value === 'string') return value.replaceAll(process.env.PROBE_ROOT, '<root>').replace(UUID, '<id>')
  if (value === undefined || typeof value === 'function' || typeof value === 'symbol') return `<${typeof value}>`
  if (value === null || typeof value !== 'object') return value
  if (Array.isArray(value)) return value.map(plain)
  return Object.fromEntries(keys(value).map((key) => [key, plain(value[key])]))
}

export function keys(object) {
  return Object.keys(object)
    .filter((key) => object[key] !== undefined)
    .sort()
}

/** The name and code of what `work` throws. Messages are each host's own. */
export async function failure(work) {
  try {
    await work()
    return 'no failure'
  } catch (error) {
    return `${error.name} ${error.code}`
  }
}

export const text = (words) => [{ type: 'text', text: words }]
export const user = (words) => createUserMessage({ content: text(words), source: { kind: 'user' } })
export const { signal } = new AbortController()

export function tool(name, execute, more = {}) {
  const output = { schema: { type: 'json' }, render: (_args, value) => text(JSON.stringify(value)) }
  return defineTool({ name, description: name, parameters: { word: { type: 'string' } }, output, execute, ...more })
}

export function call(ctx, name, args = {}, agent = undefined) {
  return ctx.tools.execute({ callId: 'direct', name, arguments: args, signal, agent })
}

/** Each reply is words, an error to throw, or `[tool, arguments]`. */
export class Script extends LlmAdapter {
  replies = []
  requests = []

  async *stream(options) {
    if (!options.purpose) this.requests.push(options)
    const reply = (options.purpose ? undefined : this.replies.shift()) ?? 'done'
    if (reply instanceof Error) throw reply
    const block = Array.isArray(reply)
      ? { type: 'tool-call', id: `call-${this.requests.length}`, name: reply[0], arguments: JSON.stringify(reply[1]) }
      : text(reply)[0]
    yield { type: 'block-start', index: 0, blockType: block.type }
    if (block.type === 'text') yield { type: 'text-delta', index: 0, text: reply }
    yield { type: 'block-end', index: 0, block }
    yield { type: 'usage', usage: { inputTokens: 3, outputTokens: 2 } }
    yield { type: 'finish', reason: { kind: block.type === 'text' ? 'stop' : 'tool-calls' } }
  }
}

/** An agent on a scripted model. `turn(...replies)` runs one turn. */
export async function startAgent(ctx, options = {}) {
  const model = new Script()
  const provider = `probe-${randomUUID()}`
  ctx.llm.registerAdapter([provider], model)
  const { agent, dispose } = await ctx.agents.create({
    sessionId: `session-${randomUUID()}`,
    meta: { cwd: process.cwd() },
    agentOptions: { provider, model: 'scripted' },
    ...options,
  })
  const turn = async (...replies) => {
    model.replies.push(...replies)
    agent.followup(user('go'))
    await agent.whenIdle()
  }
  return { agent, dispose, model, turn }
}
