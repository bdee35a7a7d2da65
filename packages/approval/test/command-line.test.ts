import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'

/** Makes the call that the task spells out as `[name, args]`, and answers with its result. As reviewer it denies. */
const MODEL = `
import { textOf } from '@deepseek-ai/dsh-llm'
import { callTool, say, ScriptedModel } from '@dsh-keel/dsh-testkit'
export const inject = ['llm']
export function apply(ctx) {
  ctx.llm.registerAdapter(['mock'], new ScriptedModel(({ messages, tools }) => {
    if (!tools) return say('{"risk":"medium","decision":"deny"}')
    const { content, source } = messages.findLast(({ source }) => source.kind === 'user' || source.kind === 'tool')
    return source.kind === 'tool' ? say(textOf(content[0].content)) : callTool(...JSON.parse(textOf(content)))
  }))
}`

const WRITE = ['write', { file_path: 'a.txt', content: 'a' }]
const NO_REVIEWER = '- { id: auto-review, disabled: true }'

function project() {
  const box = scratch({
    'model.js': MODEL,
    'model.yml': `- insert: [{ name: ./model.js }]\n- { id: agent-default-model, config: { provider: mock, model: m } }`,
  })
  const run = (call, { patch = '[]', flags = [], env } = {}) => {
    box.write({ 'patch.yml': patch })
    const patches = ['--patch', 'model.yml', '--patch', 'patch.yml']
    return box.dsh(['--profile', 'headless', ...patches, ...flags, JSON.stringify(call)], { env })
  }
  return { run, wrote: () => existsSync(join(box.cwd, 'a.txt')) }
}

it.each([
  [{ env: { DSH_PERMISSION_MODE: 'read-only' } }, 'under read-only mode'],
  [{ patch: '- { id: sandbox-policy, config: { mode: read-only } }' }, 'under read-only mode'],
  [{ flags: ['--permission', 'auto'] }, 'Auto review rejected'],
])('keeps the permission of %j on a resume, until a flag changes it', async (options, denial) => {
  const { run, wrote } = project()
  const denied = { code: 0, stdout: expect.stringContaining(denial), stderr: '' }
  expect(await run(WRITE, options)).toEqual(denied)
  expect(await run(WRITE, { flags: ['--continue'] })).toEqual(denied)
  expect(wrote()).toBe(false)
  await run(WRITE, { flags: ['--continue', '--permission', 'workspace-write'] })
  expect(wrote()).toBe(true)
})

it.each([
  [{ flags: ['--permission', 'read-onyl'] }, 'Did you mean "read-only"?'],
  [{ flags: ['--permission', 'auto'], patch: NO_REVIEWER }, 'auto-review'],
  [
    { patch: '- { id: tool-rules, config: { rules: [{ action: deny, tool: write, args: { filepath: a } }] } }' },
    '"file_path"?',
  ],
])('stops with one line, and runs nothing, given %j', async (options, message) => {
  const { run, wrote } = project()
  const { code, stderr } = await run(WRITE, options)
  expect([code, stderr.trim().split('\n'), wrote()]).toEqual([1, [expect.stringContaining(message)], false])
})

it('does not resume an auto session without the reviewer', async () => {
  const { run, wrote } = project()
  await run(WRITE, { flags: ['--permission', 'auto'] })
  const { code, stderr } = await run(WRITE, { flags: ['--continue'], patch: NO_REVIEWER })
  expect([code, stderr, wrote()]).toEqual([1, expect.stringContaining('preset "auto"'), false])
})

it("enforces the manual's rules on the real tools", async () => {
  const manual = readFileSync(join(import.meta.dirname, '../../../docs/rules.md'), 'utf8')
  const [patch] = manual.match(/^- id: tool-rules.*?(?=^```)/ms)
  const { run, wrote } = project()
  const answer = async (...call) => (await run(call, { patch })).stdout
  const bash = (command) => answer('bash', { command, description: 'Try it' })
  expect(await bash('git status; touch a.txt')).toContain('nobody is available')
  expect(await bash('touch a.txt && git -C . push')).toContain('A person does this.')
  expect(await answer('write', { file_path: 'src/../.env', content: '' })).toContain('rule 2')
  expect(wrote()).toBe(false)
}, 60_000)
