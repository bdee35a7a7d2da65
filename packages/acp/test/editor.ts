import { createRequire } from 'node:module'
import { PassThrough, Readable, Writable } from 'node:stream'
import { client, ndJsonStream } from '@agentclientprotocol/sdk'
import { Validator } from '@cfworker/json-schema'
import { expect, onTestFinished } from 'vitest'
import { eventually } from '../../../test/scenarios/world.ts'

const { $defs } = createRequire(import.meta.url)('@agentclientprotocol/sdk/schema/v1/schema.json')
const validators = new Map()

/** The ways in which a message breaks the protocol's own schema for its method. */
function violations(method, value, isResult) {
  const name = Object.keys($defs).find(
    (key) => $defs[key]['x-method'] === method && key.endsWith('Response') === isResult,
  )
  if (!validators.has(name)) validators.set(name, new Validator({ $defs, $ref: `#/$defs/${name}` }, '2020-12'))
  const { valid, errors } = validators.get(name).validate(value)
  return valid ? [] : [{ method, value, error: errors.at(-1) }]
}

/** Starts `dsh acp` under the official client. When the test ends, each line of its stdout must fit the schema. */
export async function startEditor({ files, env }, { args = [], capabilities = {}, cwd } = {}) {
  const dsh = files.start(['acp', ...args], { env, cwd })
  const updates = []
  const asked = []
  const wait = ({ params }) => new Promise((answer) => asked.push({ ...params, answer }))
  const stream = ndJsonStream(Writable.toWeb(dsh.child.stdin), Readable.toWeb(dsh.child.stdout.pipe(new PassThrough())))
  const methods = new Map()
  const outgoing = new TransformStream({
    transform(message, controller) {
      if (message.method) methods.set(message.id, message.method)
      controller.enqueue(message)
    },
  })
  outgoing.readable.pipeTo(stream.writable).catch(() => {})
  const { agent } = client({ name: 'test' })
    .onNotification('session/update', ({ params }) => void updates.push(params.update))
    .onRequest('session/request_permission', wait)
    .onRequest('elicitation/create', wait)
    .connect({ readable: stream.readable, writable: outgoing.writable })

  const close = () => (dsh.child.stdin.end(), dsh.done)
  onTestFinished(async () => {
    const { code, stdout } = await close()
    const messages = stdout.split('\n').flatMap((line) => (line ? JSON.parse(line) : []))
    const broken = messages.flatMap(({ id, method, params, result }) =>
      method ? violations(method, params, false) : result ? violations(methods.get(id), result, true) : [],
    )
    expect({ code, broken }).toEqual({ code: 0, broken: [] })
  })

  const nextQuestion = () => eventually(() => (expect(asked).not.toEqual([]), asked.shift()))
  return {
    agent,
    updates,
    asked,
    close,
    nextQuestion,
    info: await agent.request('initialize', { protocolVersion: 1, clientCapabilities: capabilities }),
    /** Opens a new session, and returns it with a way to prompt it. */
    async open(params = {}) {
      const session = await agent.request('session/new', { cwd: files.cwd, mcpServers: [], ...params })
      const say = (...blocks) => {
        const prompt = blocks.map((text) => (typeof text === 'string' ? { type: 'text', text } : text))
        return agent.request('session/prompt', { sessionId: session.sessionId, prompt })
      }
      return { ...session, say }
    },
    /** Answers the next permission request with the option whose name matches, and returns the request. */
    async pick(name) {
      const request = await nextQuestion()
      const { optionId } = request.options.find((option) => option.name.match(name))
      request.answer({ outcome: { outcome: 'selected', optionId } })
      return request
    },
    of: (kind) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind),
    text: (kind = 'agent_message_chunk') =>
      updates.flatMap(({ sessionUpdate, content }) => (sessionUpdate === kind ? (content.text ?? []) : [])).join(''),
    /** Each tool call as the editor has it after all its updates. */
    calls() {
      const calls = new Map()
      for (const update of updates)
        if (update.toolCallId) calls.set(update.toolCallId, { ...calls.get(update.toolCallId), ...update })
      return [...calls.values()]
    },
  }
}
