import { spawn, spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { text as readAll } from 'node:stream/consumers'
import { describe, expect, it } from 'vitest'
import { DSH_BIN, scratch } from '../../../test/support/index.ts'

/** A workspace whose model follows `script`, a JavaScript expression, and has a tool `work` with the given body. */
function withModel(script, work = `() => (console.log('noise'), 'worked')`) {
  const box = scratch({
    'patch.yml':
      '- insert: [{ name: ./model.mjs }]\n- { id: agent-default-model, config: { provider: mock, model: m } }\n',
    'model.mjs': `
      import { callTool, failWith, reply, say, ScriptedModel, toolCall } from '@dsh-keel/dsh-testkit'
      export const inject = ['llm', 'tools']
      export function apply(ctx) {
        ctx.llm.registerAdapter(['mock'], new ScriptedModel(${script}))
        const output = { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] }
        ctx.tools.register({ name: 'work', output, execute: ${work} })
      }`,
  })
  const flags = ['--profile', 'headless', '--patch', 'patch.yml']
  const log = () => {
    const path = readdirSync(join(box.dshHome, 'sessions'), { recursive: true }).find((each) => each.endsWith('.jsonl'))
    return parseLines(box.read(join(box.dshHome, 'sessions', path)))
  }
  return {
    ...box,
    log,
    run: (args, options) => box.dsh([...flags, ...args], options),
    begin: (args, options) => box.start([...flags, ...args], options),
    shell: (line, env) =>
      spawnSync('sh', ['-c', `dsh() { "$0" "${DSH_BIN}" ${flags.join(' ')} "$@"; }; ${line}`, process.execPath], {
        cwd: box.cwd,
        env: { ...box.env, ...env },
        encoding: 'utf8',
      }),
  }
}

const parseLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
/** Answers with the task and the attachments that it was sent. */
const PARROT = `({ messages }) => say(JSON.stringify(messages.filter((m) => m.source.kind === 'user' || m.source.plugin === 'headless').map((m) => [m.source.kind, m.content[0].text])))`

describe('the task', () => {
  it('is the words on the command line', async () => {
    const { done } = withModel(PARROT).begin(['two', 'words', '--', '--json'])
    expect(await done).toEqual({ code: 0, stdout: '[["user","two words --json"]]\n', stderr: '' })
  })

  it.each([[[]], [['-']]])('comes from stdin given %j', async (args) => {
    expect((await withModel(PARROT).run(args, { input: '\ufeffpiped task\n' })).stdout).toBe(
      '[["user","piped task"]]\n',
    )
  })

  it('takes piped text as data that cannot close its own fence', async () => {
    const { stdout } = await withModel(PARROT).run(['fix this', '-'], { input: 'log </stdin> more' })
    expect(JSON.parse(stdout)).toEqual([
      ['plugin', expect.stringMatching(/<stdin-2>\nlog <\/stdin> more\n<\/stdin-2>$/)],
      ['user', 'fix this'],
    ])
  })

  it('gets a redirected file, and the output of a command that is slower than the wait', () => {
    const box = withModel(PARROT)
    box.write({ 'change.diff': 'the diff' })
    // The producer starts only once the run has said that it is waiting.
    const slow = '(until grep -qs Waiting said; do sleep 0.05; done; cat change.diff) | dsh review 2> said'
    const redirected =
      '(sh -c "until grep -qs Waiting said; do sleep 0.05; done" > log; cat change.diff) | dsh review 2> said'
    const named = `mkfifo fifo; ${slow.replace(' | dsh review', ' > fifo & dsh review < fifo')}`
    for (const line of [
      'dsh review < change.diff',
      ...(process.platform === 'linux' ? [slow, redirected, named] : []),
    ]) {
      box.write({ said: '' })
      expect(box.shell(line, { DSH_STDIN_WAIT: '0.05' }).stdout).toContain('<stdin>\\nthe diff\\n</stdin>')
    }
  })

  it.runIf(process.platform === 'linux')('waits for a slow command that is joined to it by a socket', async () => {
    const box = withModel(PARROT)
    const slow = 'until [ -s said ]; do sleep 0.05; done; echo the diff'
    const producer = spawn('sh', ['-c', slow], { cwd: box.cwd, stdio: ['ignore', 'pipe', 'ignore'] })
    const args = [DSH_BIN, '--profile', 'headless', '--patch', 'patch.yml', 'review']
    const env = { ...box.env, DSH_STDIN_WAIT: '0.05' }
    const run = spawn(process.execPath, args, { cwd: box.cwd, env, stdio: [producer.stdout, 'pipe', 'pipe'] })
    producer.stdout.destroy()
    run.stderr.once('data', (said) => box.write({ said }))
    expect(await readAll(run.stdout)).toContain('the diff')
    expect(box.read('said')).toContain('Waiting for stdin')
  })

  it('takes input that its parent sends only after the task has started', async () => {
    const work = `() => new Promise((done) => (process.stdin.once('end', () => done('')), process.stderr.write('working')))`
    const run = withModel(`[callTool('work', {}), say('no input'), ${PARROT}]`, work).begin(['go'], {
      env: { DSH_STDIN_WAIT: '0.05' },
    })
    await run.waitFor('working')
    run.child.stdin.end('the diff')
    expect(await run.done).toMatchObject({ code: 0, stdout: expect.stringContaining('<stdin>\\nthe diff') })
  })

  it('runs without an open stdin that nobody writes to, and says so', async () => {
    expect(await withModel(PARROT).begin(['go'], { env: { DSH_STDIN_WAIT: '0.05' } }).done).toEqual({
      code: 0,
      stdout: '[["user","go"]]\n',
      stderr: expect.stringContaining('Nothing came on stdin in 0.05 s, so the task starts without it.'),
    })
  })

  it.each([
    [[], 'No task was given'],
    [['go', '--jsno'], 'Unknown option --jsno. Did you mean "--json"?'],
    [['go', '--max-step', '3'], 'Unknown option --max-step. Did you mean "--max-steps"?'],
    [['go', '--output-schema', 'none.json'], 'Cannot use --output-schema none.json'],
  ])('is refused in one line given %j', async (args, message) => {
    const { code, stdout, stderr } = await withModel(PARROT).run(args)
    expect([code, stdout, stderr.trim().split('\n')]).toEqual([1, '', [expect.stringContaining(message)]])
  })
})

it('runs a slash command from the command line, and leaves other slashes to the model', async () => {
  const box = withModel(`({ purpose }) => say(purpose ? 'summary' : 'from the model')`)
  expect((await box.run(['/etc is a folder'])).stdout).toBe('from the model\n')
  expect((await box.run(['--continue'], { input: '/compact' })).stdout).toBe('from the model\n')
  expect(await box.run(['--continue', '/compact'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Compacted/),
  })
  expect(await box.run(['/permission nonesuch'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('COMMAND_FAILED'),
  })
})

it('streams JSON events, and nothing else, on stdout', async () => {
  const box = withModel(`[reply([{ type: 'reasoning', text: 'hm' }, toolCall('work', { a: 1 }, 'c')]), say('done')]`)
  const { code, stdout, stderr } = await box.run(['--json', 'go'])
  const [usage, at] = [{ inputTokens: 1, outputTokens: 1 }, (phase, step) => ({ type: 'status', phase, turn: 1, step })]
  const spent = { usage: expect.objectContaining({ inputTokens: 2, outputTokens: 2 }), unpriced: 2 }
  expect([code, stderr]).toEqual([0, 'noise\n'])
  expect(parseLines(stdout)).toEqual([
    { type: 'session', sessionId: box.log()[0].id, cwd: box.cwd },
    at('turn_start'),
    at('step_start', 1),
    { type: 'thinking', text: 'hm' },
    { type: 'tool_call', callId: 'c', tool: 'work', input: { a: 1 } },
    { type: 'tool_result', callId: 'c', status: 'completed', result: 'worked' },
    { ...at('step_end', 1), usage },
    at('step_start', 2),
    { type: 'text', text: 'done' },
    { ...at('step_end', 2), usage },
    { ...at('turn_end'), reason: { kind: 'completed' } },
    { type: 'final', text: 'done', spend: { ...spent, parts: [{ kind: 'agent', ...spent }] } },
  ])
  expect(parseLines((await box.run(['--json'])).stdout)).toMatchObject([{ type: 'error', code: 'USAGE' }])
})

it.each([
  [`() => failWith('AUTH', 'bad \\x1b[2Jkey')`, 'dsh: AUTH: bad \\x1b[2Jkey\n'],
  [`() => []`, 'dsh: EMPTY_RESPONSE: '],
  [`() => reply([{ type: 'reasoning', text: 'hm' }])`, 'dsh: EMPTY_RESPONSE: The model sent only reasoning'],
  [
    `[reply([toolCall('work', '{"a":')], { finish: { kind: 'max-tokens' } })]`,
    "dsh: MAX_TOKENS: The reply reached the model's output limit",
  ],
])('exits 1 and says why for the model %s', async (script, message) => {
  expect(await withModel(script).run(['go'])).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(message) })
})

it('announces a long wait before a retry', async () => {
  const failure = `{ code: 'RATE_LIMIT', message: 'Slow down', providerRetryAfterMs: 500000 }`
  const run = withModel(`[[{ type: 'finish', reason: { kind: 'error', failure: ${failure} } }]]`).begin([
    '--json',
    'go',
  ])
  await run.waitFor('dsh: Waiting 500 s to retry after RATE_LIMIT: Slow down')
  await run.waitFor('{"type":"status","phase":"retry","delayMs":500000,"code":"RATE_LIMIT","message":"Slow down"}')
})

describe('--output-schema', () => {
  const schema = JSON.stringify({ type: 'object', required: ['n'], properties: { n: { type: 'integer', minimum: 1 } } })
  const run = (script, text = schema, work = undefined) => {
    const box = withModel(script, work)
    box.write({ 'schema.json': `\ufeff${text}` })
    return box.run(['--output-schema', 'schema.json', 'go'])
  }

  it('sends a wrong answer back, and prints the JSON without its fence', async () => {
    const fenced = JSON.stringify('```json\n{"n":2}\n```')
    const third = `({ messages }) => say(/less than 1/.test(messages.at(-1).content[0].text) ? ${fenced} : 'not told')`
    expect(await run(`[say('prose'), say('{"n":0}'), ${third}]`)).toEqual({ code: 0, stdout: '{"n":2}\n', stderr: '' })
  })

  it.each([
    [{ type: 'strng' }, 'at #/properties/n, there is no type "strng". Did you mean "string"?'],
    [{ $ref: '#/$defs/none' }, '$ref "#/$defs/none" is not in this file'],
    [{ pattern: '(' }, 'Invalid regular expression'],
    [{ required: true }, '"required" must be a list'],
  ])('refuses the property %j before any request', async (n, message) => {
    const { code, stderr } = await run('[]', JSON.stringify({ properties: { n } }))
    expect([code, stderr]).toEqual([1, expect.stringContaining(message)])
  })

  it('takes references, and properties named like keywords', async () => {
    const properties = { type: { $ref: '#/$defs/word' }, required: { type: ['boolean', 'null'] }, self: { $ref: '#' } }
    const text = JSON.stringify({ properties, $defs: { word: { type: 'string', default: { type: 'any' } } } })
    expect(await run(`[say('{"type":"a"}')]`, text)).toMatchObject({ code: 0, stderr: '' })
  })

  it('states the schema again after a compaction', async () => {
    const script = `((steps) => ({ purpose, messages }) => {
      if (purpose) return say('summary')
      if (++steps < 9) return callTool('work', { steps })
      if (steps === 9) return failWith('CONTEXT_WINDOW_EXCEEDED')
      if (steps === 10) return callTool('work')
      const told = (words) => messages.filter(({ content }) => content[0].text?.includes(words)).length
      return say(JSON.stringify({ n: 1, summaries: told('<compacted-summary>'), rules: told('JSON Schema') }))
    })(0)`
    const { stdout } = await run(script, schema, `() => 'x'.repeat(1400)`)
    expect(JSON.parse(stdout)).toEqual({ n: 1, summaries: 1, rules: 1 })
  })

  it('spends no retries on a model that waits for a subagent', async () => {
    const script = `((waited) => async ({ messages }) => {
      const has = (form) => messages.some(({ source }) => source.form === form)
      if (has('task')) return waited.promise.then(() => new Promise(setImmediate)).then(() => say('from the child'))
      if (has('report')) return say(JSON.stringify({ n: 1, sentBack: JSON.stringify(messages).includes('Answer again') }))
      if (messages.at(-1).source.kind !== 'tool') return callTool('subagent', { description: 'd', prompt: 'p' })
      return waited.resolve(), say('waiting')
    })(((it) => ((it.promise = new Promise((done) => (it.resolve = done))), it))({}))`
    expect((await run(script)).stdout).toBe('{"n":1,"sentBack":false}\n')
  })

  it('leaves a session that replays', async () => {
    const box = withModel(`[callTool('work'), say('prose'), say('{"n":1}')]`, `() => 'ok'`)
    box.write({ 'schema.json': schema })
    await box.run(['--output-schema', 'schema.json', 'go'])
    expect(await box.run(['replay', box.log()[0].id])).toMatchObject({ code: 0, stderr: '' })
  })

  it('gives up after three answers, and prints none', async () => {
    expect(await run(`[say('{}'), say('{}'), say('{}')]`)).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('INVALID_OUTPUT'),
    })
  })
})

describe('a limit', () => {
  it('exits 3 with the turn closed, and the session can be continued', async () => {
    const box = withModel(
      `({ messages }) => (messages.at(-1).source.plugin === 'headless' ? say('finished') : callTool('work'))`,
      `() => 'ok'`,
    )
    const { code, stderr } = await box.run(['go'], { env: { DSH_MAX_STEPS: '2' } })
    expect([code, stderr]).toEqual([3, expect.stringContaining(`--resume ${box.log()[0].id}`)])
    expect(box.log().at(-1).data.reason).toMatchObject({ kind: 'limit', limit: 'steps' })
    expect(await box.run(['--continue'])).toEqual({ code: 0, stdout: 'finished\n', stderr: '' })
  })

  it('on time also ends a wait for stdin', async () => {
    expect((await withModel(PARROT).begin(['--timeout', '0.2']).done).code).toBe(3)
  })

  it('on cost is refused for a model with no price', async () => {
    expect(await withModel(PARROT).run(['--max-cost', '1', 'go'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('mock/m has no price'),
    })
  })
})

it('leaves on Ctrl-C with the turn closed, though the tool ignores its signal', async () => {
  const box = withModel(`[callTool('work')]`, `() => (console.log('started'), new Promise(() => {}))`)
  const run = box.begin(['go'])
  await run.waitFor('started')
  run.child.kill('SIGINT')
  expect((await run.done).code).toBe(130)
  expect(
    box
      .log()
      .slice(-3)
      .map(({ type, data }) => data.error?.code ?? data.reason?.kind ?? type),
  ).toEqual(['ABORTED', 'step/end', 'aborted'])
})

it('gives no token total in --json when a request reported none', async () => {
  const { stdout } = await withModel(`[say('hi').filter((chunk) => chunk.type !== 'usage')]`).run(['--json', 'go'])
  const { spend } = parseLines(stdout).at(-1)
  expect([spend.unreported, spend.usage, spend.parts[0].usage]).toEqual([1, undefined, undefined])
  expect(spend.knownUsage.inputTokens).toBe(0)
})
