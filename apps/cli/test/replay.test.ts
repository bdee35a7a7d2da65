import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { assertReplay } from '@dsh-keel/dsh-testkit/replay'
import { describe, expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'

const plugin = ({ body = `'hello ' + name`, description = 'Greets', extra = '' } = {}) => `
  import { writeFileSync } from 'node:fs'
  import { defineTool } from '@deepseek-ai/dsh-tools'
  export const name = 'greeter'
  export const inject = ['tools', 'systemPrompt']
  export function apply(ctx) {
    const output = { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] }
    ctx.tools.register(defineTool({ name: 'greet', description: '${description}', parameters: {}, output, execute: ({ name }, exec) => ${body} }))
    ${extra}
  }`

/** Records one run of `script`, a JavaScript expression, and exports it to `s.jsonl` beside the workspace. */
async function record(script, { flags = [], files = {}, source = plugin() } = {}) {
  const box = scratch(files)
  const at = (name) => join(box.root, 'project', name)
  box.write({
    [at('greet.mjs')]: source,
    [at('greet.yml')]: '- insert: [{ name: ./greet.mjs }]\n',
    [at('model.yml')]:
      '- insert: [{ name: ./model.mjs }]\n- { id: agent-default-model, config: { provider: mock, model: m } }\n',
    [at('model.mjs')]: `
      import { callTool, failWith, reply, say, ScriptedModel, toolCall } from '@dsh-keel/dsh-testkit'
      const bash = (command, rest) => callTool('bash', { command, description: 'd', ...rest })
      export const inject = ['llm']
      export const apply = (ctx) => void ctx.llm.registerAdapter(['mock'], new ScriptedModel(${script}))`,
  })
  const run = (...args) =>
    box.dsh(['--profile', 'headless', '--patch', at('greet.yml'), '--patch', at('model.yml'), ...args])
  const exportSnapshot = async () =>
    expect((await box.dsh(['sessions', 'export', '--output', at('s.jsonl')])).code).toBe(0)
  const { stdout } = await run('--json', ...flags, 'go')
  await exportSnapshot()
  const replay = async (args = [], target = at('s.jsonl'), options = {}) => {
    const result = await box.dsh(['replay', target, '--patch', at('greet.yml'), ...args], options)
    return { ...result, stdout: result.stdout.replaceAll(`${at('')}/`, '') }
  }
  const change = (options) => box.write({ [at('greet.mjs')]: plugin(options) })
  return { ...box, at, run, replay, change, exportSnapshot, id: JSON.parse(stdout.split('\n')[0]).sessionId }
}

const GREET = `[failWith('SERVER'), callTool('greet', { name: 'Ada' }, 'c1'), say('done')]`

it('agrees by id and by snapshot, in another folder, and stores nothing', async () => {
  const box = await record(GREET, { source: plugin({ body: 'exec.agent.session.header.cwd + "/a"' }) })
  const stored = readdirSync(join(box.dshHome, 'sessions'), { recursive: true })
  mkdirSync(join(box.root, 'elsewhere'))
  expect(await box.replay([], undefined, { cwd: '../elsewhere' })).toEqual({
    code: 0,
    stdout: 's.jsonl: agrees (2 steps, 1 call)\n',
    stderr: '',
  })
  expect((await box.replay([], box.id.slice(0, 14))).code).toBe(0)
  expect(readdirSync(join(box.dshHome, 'sessions'), { recursive: true })).toEqual(stored)
  expect(readdirSync(box.env.TMPDIR).filter((name) => name.startsWith('dsh-replay'))).toEqual([])
})

it('shows the first difference: a result, a denial, a schema, the prompt or the ending', async () => {
  const box = await record(GREET)
  for (const [change, expected] of [
    [
      { body: `'bye ' + name` },
      'step 1, in the result of greet (c1)\n--- recorded\n+++ replayed\n-hello Ada\n+bye Ada\n',
    ],
    [{ extra: `ctx.tools.guard(() => 'no')` }, '-hello Ada\n+[TOOL_DENIED] Error: no\n'],
    [
      { description: 'Salutes' },
      /in the schema of tool greet\n.*-  "description": "Greets",\n\+  "description": "Salutes"/s,
    ],
    [
      { extra: `ctx.systemPrompt.section({ name: 'x', order: 999, text: 'Be brief.' })` },
      /in the system prompt\n.*\+Be brief\./s,
    ],
    [
      { extra: `ctx.systemPrompt.context({ name: 'x', order: 1, text: 'It rains.' })` },
      /added to the prompt\n.*\+It rains\./s,
    ],
    [{ body: `(exec.concludeTurn(), 'hello Ada')` }, /in how the turn ends\n.*after 2 .*\n.*after 1 /s],
  ]) {
    box.change(change)
    const { code, stdout } = await box.replay()
    expect(stdout).toMatch(expected)
    expect(code).toBe(1)
  }
})

it('compares neither sections nor contexts when the snapshot omits the prompt', async () => {
  const box = await record(GREET)
  await box.dsh(['sessions', 'export', '--omit-prompt', '--output', box.at('bare.jsonl')])
  const extra = ['section', 'context'].map((part) => `ctx.systemPrompt.${part}({ name: 'x', order: 1, text: 'New.' })`)
  box.change({ extra: extra.join(';') })
  expect((await box.replay([], box.at('bare.jsonl'))).code).toBe(0)
})

it('masks volatile text, updates a snapshot but never a log, and runs a folder', async () => {
  const box = await record(GREET, { source: plugin({ body: `'at ' + process.hrtime.bigint()` }) })
  expect([(await box.replay()).code, (await box.replay(['--mask', 'at \\d+'])).code]).toEqual([1, 0])

  box.change({})
  expect(await box.replay(['--update'], box.id)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('never logs'),
  })
  expect(await box.replay(['--update'])).toMatchObject({ code: 0, stdout: expect.stringContaining('s.jsonl: updated') })
  expect(box.read(box.at('s.jsonl'))).toMatch(/"id":"\{\{session:1\}\}".*"cwd":"\{\{cwd\}\}".*hello Ada/s)

  box.write({ [box.at('broken.jsonl')]: 'not a log\n' })
  expect(await box.replay([], box.at(''))).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/agrees.*\n1 passed, 1 failed\n$/),
  })

  const before = box.read(box.at('s.jsonl'))
  box.change({ body: `(exec.concludeTurn(), 'x')` })
  expect([(await box.replay(['--update'])).code, box.read(box.at('s.jsonl'))]).toEqual([1, before])
})

it('follows a session through a cancel, a limit and two resumes', async () => {
  const body = `(name === 'stop' && exec.agent.cancel({ kind: 'user' }), 'ok')`
  const replies = `{ go: reply(['a', 'stop', 'b'].map((name) => toolCall('greet', { name }))), loop: callTool('greet'), last: say('bye') }`
  const script = `({ messages }) => (${replies})[messages.findLast((m) => m.source.kind === 'user').content[0].text]`
  const box = await record(script, { source: plugin({ body }) })
  expect([
    (await box.run('--continue', '--max-steps', '3', 'loop')).code,
    (await box.run('--continue', 'last')).code,
  ]).toEqual([3, 0])
  await box.exportSnapshot()
  expect(await box.replay()).toMatchObject({ code: 0, stdout: 's.jsonl: agrees (5 steps, 6 calls)\n' })
})

it('takes what subagents and the reviewer said from the record', async () => {
  const script = `({ tools, messages }) => {
    const isGreet = /"name":"greet"/.test(messages[0].content[0].text.split('PENDING_ACTION').at(-1))
    if (!tools) return say(JSON.stringify(isGreet ? { risk: 'high', decision: 'deny' } : { risk: 'low', decision: 'allow' }))
    if (messages.some((m) => m.source.form === 'task')) return say('from the child')
    if (messages.some((m) => m.role === 'assistant')) return say('done')
    return reply([toolCall('subagent', { description: 'd', prompt: 'p' }), toolCall('greet')])
  }`
  const box = await record(script, { flags: ['--permission', 'auto'] })
  expect(box.read(box.at('s.jsonl'))).toMatch(/AUTO_REVIEW_DENIED.*from the child/s)
  expect(await box.replay()).toMatchObject({ code: 0, stderr: '' })
})

describe("the user's files", () => {
  it('stay as they are, whatever mode the log records', async () => {
    const asks = `bash('echo again >> ' + process.env.HOME + '/asked.txt', { sandbox_permissions: 'danger-full-access', justification: 'j' })`
    const outside = `bash('echo again >> ' + process.env.HOME + '/direct.txt; echo again >> link')`
    const box = await record(`[bash('echo again >> notes.txt'), ${asks}, ${outside}, say('done')]`, {
      flags: ['--permission', 'danger-full-access'],
    })
    const files = ['notes.txt', '../home/asked.txt', '../home/direct.txt', '../home/linked.txt']
    box.write(Object.fromEntries(files.map((path) => [path, 'mine'])))
    rmSync(join(box.cwd, 'link'))
    symlinkSync(join(box.home, 'linked.txt'), join(box.cwd, 'link'))
    expect(await box.replay([], box.id)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/step 3, in the result of bash.*\[sandbox: /s),
    })
    expect(files.map(box.read)).toEqual(files.map(() => 'mine'))
  })

  it('are replaced by a fixture, from which an edit can be made again', async () => {
    const edit = `callTool('edit', { file_path: process.cwd() + '/a.txt', old_string: 'old', new_string: 'new' })`
    const box = await record(`[callTool('read', { file_path: 'a.txt' }), ${edit}, say('done')]`, {
      files: { 'a.txt': 'old' },
    })
    expect(await box.replay()).toMatchObject({ code: 1, stderr: expect.stringContaining('--fixture') })
    box.write({ [box.at('s.fixture/a.txt')]: 'old' })
    expect([(await box.replay()).code, box.read(box.at('s.fixture/a.txt'))]).toEqual([0, 'old'])
  })

  it('are hidden and protected in the copy as they are in the workspace', async () => {
    const files = { 'vault/key': 'scratch', 'p.yml': '- { id: sandbox-policy, config: { hiddenPaths: [vault] } }' }
    const overwrite = `callTool('write', { file_path: 'p.yml', content: '' })`
    const reads = `...['vault/key', 'p.yml'].map((file_path) => callTool('read', { file_path }))`
    const box = await record(`[${reads}, ${overwrite}, say('done')]`, { files, flags: ['--patch', 'p.yml'] })
    expect(box.read(box.at('s.jsonl'))).toMatch(/is hidden.*is protected/s)
    expect(await box.replay(['--patch', 'p.yml'])).toMatchObject({ code: 0 })
  })

  it('include a repository that holds the temp folder', async () => {
    const command = 'for up in .. ../.. ../../..; do [ -e $up/.git/HEAD ] && echo x >> $up/.git/HEAD; done 2>&-; true'
    const box = await record(`[callTool('bash', { command: '${command}', description: 'Write' }), say('done')]`)
    const head = join(box.env.TMPDIR, '.git/HEAD')
    box.write({ [head]: '' })
    expect([(await box.replay()).code, box.read(head)]).toEqual([0, ''])
  })
})

it("follows calls into the session's temp folder and to the rest of a long result", async () => {
  const script = `({ messages }) => {
    const results = messages.flatMap((m) => m.content).filter((block) => block.type === 'tool-result')
    const spilled = /full output: (\\S+)/.exec(results[0]?.content[0].text)?.[1]
    return [
      bash('seq 50000'),
      callTool('read', { file_path: spilled, offset: 20000, limit: 1 }),
      callTool('write', { file_path: spilled?.replace(/[^/]+$/, 'note'), content: 'kept' }),
      bash('cat "$TMPDIR/note"'),
      say('done'),
    ][results.length]
  }`
  const box = await record(script)
  expect(box.read(box.at('s.jsonl'))).toMatch(/20000: 20000.*"text":"kept"/s)
  expect(await box.replay()).toMatchObject({ code: 0, stdout: 's.jsonl: agrees (5 steps, 4 calls)\n' })
})

describe('approvals', () => {
  const asking = `ctx.on('tools/pre-execute', () => ({ kind: 'ask' }))`
  const NETWORK = `bash('echo hi', { sandbox_permissions: 'network', justification: 'j' })`
  const GRANT = '- { id: tool-rules, config: { rules: [{ action: allow, tool: bash, escalate: network }] } }'

  it("are answered as the person did, with the person's reason", async () => {
    const person = `ctx.on('approval/request', (request) => request.refuse('not today'))`
    const box = await record(GREET, { source: plugin({ extra: `${asking}; ${person}` }) })
    expect(box.read(box.at('s.jsonl'))).toMatch(/"tool-result".*not today/)
    box.change({ extra: asking })
    expect(await box.replay()).toMatchObject({ code: 0 })
  })

  it("are left to today's rules when a rule granted an escalation", async () => {
    const box = await record(`[${NETWORK}, say('done')]`, { files: { 'p.yml': GRANT }, flags: ['--patch', 'p.yml'] })
    expect((await box.replay(['--patch', 'p.yml'])).code).toBe(0)
    expect((await box.replay()).stdout).toContain('+[SANDBOX_ESCALATION_DENIED]')
    expect((await box.replay(['--policy-only'])).stdout).toContain('was allowed, now asked')
  })

  it('show an escalation that a new rule would grant', async () => {
    const box = await record(`[${NETWORK}, say('done')]`, { files: { 'p.yml': GRANT } })
    expect((await box.replay(['--policy-only'])).code).toBe(0)
    const { stdout } = await box.replay(['--policy-only', '--patch', 'p.yml'])
    expect(stdout).toContain('was asked, now allowed by tool-rules')
  })

  it("are decided alike in a subagent's own log", async () => {
    const script = `({ messages }) => messages.some((m) => m.role === 'assistant') ? say('done')
      : messages.some((m) => m.source.form === 'task') ? reply([toolCall('greet'), toolCall('bash', { command: 'true', description: 'd', sandbox_permissions: 'network', justification: 'j' })])
      : callTool('subagent', { description: 'd', prompt: 'p', run_in_background: false })`
    const files = { 'p.yml': GRANT.replace('rules: [', 'rules: [{ action: ask, tool: greet }, ') }
    const box = await record(script, { files, flags: ['--patch', 'p.yml'] })
    const { stdout } = await box.replay(['--patch', 'p.yml'], join(box.dshHome, 'sessions'))
    expect(stdout).toMatch(/agrees \(2 steps, 2 calls\).*2 passed/s)
  })

  it('and denials are recognised in an imported log, which has no traces and no denial codes', async () => {
    const extra = `${asking}; ctx.on('tools/pre-execute', (exec, next) => exec.arguments.name ? { kind: 'deny', reason: 'no' } : next(), { prepend: true })`
    const script = `[callTool('greet'), callTool('greet', { name: 'Eve' }), say('done')]`
    const box = await record(script, { source: plugin({ extra }) })
    const plain = box
      .read(box.at('s.jsonl'))
      .replaceAll('"tool/trace"', '"other"')
      .replaceAll('TOOL_DENIED', 'TOOL_ERROR')
    box.write({ [box.at('s.jsonl')]: plain })
    expect(await box.replay(['--policy-only'])).toMatchObject({ code: 0 })
  })
})

it('lists every call that the policy would now decide differently, and runs none', async () => {
  const refusing = (name) => `ctx.tools.guard((exec) => exec.arguments.name === '${name}' ? 'not ${name}' : undefined)`
  const script = `[...['Ada', 'Eve', 'Bo'].map((name, n) => callTool('greet', { name }, 'c' + n)), say('done')]`
  const box = await record(script, { source: plugin({ extra: refusing('Eve') }) })
  expect((await box.replay(['--policy-only'])).code).toBe(0)
  box.change({ body: `(writeFileSync('${box.root}/ran', ''), '')`, extra: refusing('Ada') })
  expect(await box.replay(['--policy-only'])).toMatchObject({
    code: 1,
    stdout: `s.jsonl: 2 calls would be decided differently
  turn 1, step 1: greet {"name":"Ada"} (c0)
    was allowed, now denied by greeter: not Ada
  turn 1, step 2: greet {"name":"Eve"} (c1)
    was denied, now allowed
`,
  })
  expect(existsSync(join(box.root, 'ran'))).toBe(false)
})

it('is one call in a test', async () => {
  const box = await record(GREET)
  const options = { patches: [box.at('greet.yml')], fixture: box.cwd, env: box.env }
  await assertReplay(box.at('s.jsonl'), options)
  box.change({ body: `'bye'` })
  await expect(assertReplay(box.at('s.jsonl'), options)).rejects.toThrow('-hello Ada\n+bye')
})

it.each(['user-shell', 'jobs', 'mcp-client', 'batch'])('repeats a message that came through %s', async (sender) => {
  const box = await record(`[async () => {
    const { createTextMessage } = await import('@deepseek-ai/dsh-llm')
    ctx.get('agents').list()[0].inject(createTextMessage('Outside news.', { kind: 'plugin', plugin: '${sender}' }))
    return callTool('greet')
  }, say('done')]`)
  expect(box.read(box.at('s.jsonl'))).toContain('Outside news.')
  expect((await box.replay()).stdout).toBe('s.jsonl: agrees (2 steps, 1 call)\n')
})

it('plans where the record did, and takes the answer to the plan from the record', async () => {
  const write = `callTool('write', { file_path: 'a.txt', content: 'new' })`
  const accept = `ctx.get('userQuestions').registerProvider({ ask: async () => ({ answers: [{ id: 'plan-review', selected: ['Accept'] }] }) })`
  const present = `() => (${accept}, callTool('exit_plan_mode', { plan: '# Write it' }))`
  const box = await record(`[${write}, ${present}, ${write}, say('done')]`, { flags: ['--plan'] })
  expect(box.read(box.at('s.jsonl'))).toMatch(/read-only.*The user accepted the plan/s)
  expect(box.read('a.txt')).toBe('new')
  rmSync(join(box.cwd, 'a.txt'))
  expect((await box.replay()).stdout).toBe('s.jsonl: agrees (4 steps, 3 calls)\n')
})
