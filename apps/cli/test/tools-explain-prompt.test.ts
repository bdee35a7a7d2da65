import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'

const FILES = {
  'echo.ts': `import { defineTool } from '@deepseek-ai/dsh-tools'
    export const name = 'echoer'
    export const inject = ['tools', 'systemPrompt']
    export function apply(ctx) {
      console.log('noise')
      ctx.systemPrompt.section({ name: 'echo:advice', order: 150, text: 'Echo in {{cwd}}.' })
      ctx.tools.register(defineTool({
        name: 'echo', description: 'Repeats text. Nothing else.', parameters: { text: { type: 'string', required: true } },
        output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
        execute: async ({ text }) => text,
      }))
    }`,
  'policy.ts': `export const name = 'policy'
    export const inject = ['tools']
    export function apply(ctx) {
      ctx.tools.guard((exec) => (exec.arguments.text === 'guarded' ? 'not that' : undefined))
      ctx.on('tools/pre-execute', (exec, next) => (exec.arguments.text === 'forgotten' ? undefined : next()))
    }`,
  'model.ts': `import { writeFileSync } from 'node:fs'
    import { reply, say, ScriptedModel, toolCall } from '@dsh-keel/dsh-testkit'
    export const inject = ['llm']
    const calls = ['plain', 'guarded', 'forgotten', 'ruled', 'asked'].map((text) => toolCall('echo', { text }, 'id-' + text))
    const first = (request) => (writeFileSync('request.json', JSON.stringify(request)), reply(calls))
    export const apply = (ctx) => ctx.llm.registerAdapter(['mock'], new ScriptedModel([first, say('Done.')]))`,
  'p.yml': `
    - insert: [{ name: ./echo.ts }, { name: ./policy.ts }, { name: ./model.ts }]
    - { id: agent-default-model, config: { provider: mock, model: m } }
    - id: tool-rules
      config:
        rules:
          - { action: deny, tool: echo, args: { text: ruled }, reason: house rule }
          - { action: ask, tool: echo, args: { text: asked } }`,
  'AGENTS.md': 'Mind the keel.',
}

function setUp() {
  const box = scratch(FILES)
  const dsh = (...args) => box.dsh([...args, '--patch', 'p.yml'])
  const json = async (...args) => JSON.parse((await dsh(...args, '--json')).stdout)
  const leftovers = () =>
    [...readdirSync(box.dshHome), ...readdirSync(box.env.TMPDIR)].filter((name) => /sessions|rehearsal/.test(name))
  return { box, dsh, json, leftovers }
}

describe('dsh tools', () => {
  it('lists each tool with its plugin', async () => {
    const { dsh, json } = setUp()
    expect((await dsh('tools', 'list')).stdout).toMatch(/^TOOL.*^echo +echoer +Repeats text\.$/ms)
    expect(await json('tools', 'list')).toContainEqual(
      expect.objectContaining({ name: 'echo', parameters: expect.objectContaining({ required: ['text'] }) }),
    )
  })

  it('prints only the result, and keeps no session', async () => {
    const { box, dsh, leftovers } = setUp()
    expect(await dsh('tools', 'call', 'echo', '{"text":"a\\u001b[2J"}')).toEqual({
      code: 0,
      stdout: 'a\\x1b[2J\n',
      stderr: 'noise\n',
    })
    expect(
      (await box.dsh(['tools', 'call', 'echo', '-', '--patch', 'p.yml'], { input: '\ufeff{"text":"in"}\r\n' })).stdout,
    ).toBe('in\n')
    expect(leftovers()).toEqual([])
  })

  it.each([
    ['{"text":1}', 'INVALID_ARGS', 'must be a string'],
    ['{"text":"guarded"}', 'TOOL_DENIED', 'not that'],
    ['{"text":"ruled"}', 'TOOL_DENIED', 'house rule'],
    ['{"text":"asked"}', 'TOOL_DENIED', 'nobody is available'],
  ])('exits 1 for %s', async (input, code, reason) => {
    const result = await setUp().dsh('tools', 'call', 'echo', input, '--json')
    expect([result.code, JSON.parse(result.stdout).error]).toMatchObject([
      1,
      { code, message: expect.stringContaining(reason) },
    ])
  })

  it('obeys the sandbox and --permission', async () => {
    const { box, dsh } = setUp()
    const write = async (file_path, ...flags) => {
      await dsh('tools', 'call', 'write', JSON.stringify({ file_path, content: 'x' }), ...flags)
      return existsSync(join(box.cwd, file_path))
    }
    expect([await write('a'), await write('b', '--permission', 'read-only'), await write('../home/c')]).toEqual([
      true,
      false,
      false,
    ])
  })

  it('works on a wiring with no agents, and explains mistakes', async () => {
    const { box, dsh } = setUp()
    box.write({
      'flat.yml': `[{ name: '@deepseek-ai/dsh-system-prompt' }, { name: '@deepseek-ai/dsh-tools' }, { name: ./echo.ts }]`,
    })
    expect((await box.dsh(['tools', 'call', 'echo', '{"text":"flat"}', '--config', 'flat.yml'])).stdout).toBe('flat\n')
    expect((await dsh('tools', 'call', 'echo', '{text}')).stderr).toContain('The arguments are not JSON')
    expect((await dsh('tools', 'list', '--jsno')).stderr).toContain('Did you mean "--json"?')
  })
})

it('dsh prompt shows what the model is then sent, by plugin', async () => {
  const { box, dsh, json, leftovers } = setUp()
  const { system, tools, parts, plugins, totalTokens } = await json('prompt')
  expect((await dsh('prompt')).stdout).toMatch(
    /^== section echo:advice \(echoer, \d+ tokens\)\nEcho in \/.*^Estimated total +\d+$/ms,
  )
  expect(leftovers()).toEqual([])

  await dsh('go')
  const request = JSON.parse(box.read('request.json'))
  expect({ system, tools }).toEqual({ system: request.system, tools: request.tools })
  const instructions = parts.find(({ plugin }) => plugin === 'agent-instructions')
  expect(request.messages[0].content[0].text).toBe(instructions.text)
  const [section, tool] = parts.filter(({ plugin }) => plugin === 'echoer').map(({ tokens }) => tokens)
  expect(plugins).toContainEqual({ plugin: 'echoer', promptTokens: section, toolTokens: tool, tokens: section + tool })
  expect(totalTokens).toBe(parts.reduce((sum, { tokens }) => sum + tokens, 0))
})

it('dsh explain names the plugin, guard, listener or rule behind each outcome', async () => {
  const { dsh, json } = setUp()
  await dsh('go')
  const { sessionId, calls } = await json('explain')
  expect(calls.map(({ callId }) => callId)).toEqual(['id-plain', 'id-guarded', 'id-forgotten', 'id-ruled', 'id-asked'])
  const explain = async (call) => (await dsh('explain', sessionId.slice(0, 14), call)).stdout
  expect(await explain('id-plain')).toMatch(/Succeeded.*registered by echoer.*body +echoer +ran +[\d.]+ m?s/s)
  expect(await explain('id-g')).toContain('a guard of policy denied it (not that)')
  expect(await explain('id-forgotten')).toContain('A tools/pre-execute listener of policy neither called next()')
  expect(await explain('id-ruled')).toContain('rule 1 says deny (house rule)')
  expect(await explain('last')).toMatch(/Approval +unavailable/)
  expect(await dsh('explain', 'last', 'id-plian')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"id-plain"'),
  })
})
