import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { describe, expect, it } from 'vitest'
import { DSH_BIN, scratch, type Scratch } from '../../../test/support/index.ts'

const VERSION_0 = fileURLToPath(
  new URL('../../../packages/session-persistence-jsonl/test/fixtures/version-0.jsonl.zstd', import.meta.url),
)

/** The model makes one call for each task, and then counts the results that it has seen. */
const PLUGIN = `
import { appendFileSync } from 'node:fs'
import { defineTool } from '@deepseek-ai/dsh-tools'
import { callTool, say, ScriptedModel } from '@dsh-keel/dsh-testkit'

export const inject = ['llm', 'tools', 'systemPrompt']
export function apply(ctx) {
  let requests = 0
  ctx.llm.registerAdapter(['scripted'], new ScriptedModel(({ messages }) => {
    if (requests++ === 0) return callTool('work', { padding: 'x'.repeat(Number(process.env.PADDING ?? 0)) }, 'c' + messages.length)
    return say(messages.filter(({ source }) => source.kind === 'tool').length + ' results \\x1b[31m')
  }))
  ctx.tools.register(defineTool({
    name: 'work',
    description: 'Works.',
    parameters: { padding: { type: 'string' } },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    async execute() {
      appendFileSync('ran.txt', 'x')
      ctx.systemPrompt.section({ name: 'late', order: 500, text: 'Be brief.' })
      if (process.env.HANG) await new Promise(() => (console.error('working'), setInterval(() => {}, 1000)))
      return 'worked'
    },
  }))
}`

const PATCH = `
- insert: [{ id: worker, name: ./plugin.mjs }]
- id: agent-default-model
  config: { provider: scripted, model: scripted }`

const RUN = ['--profile', 'headless', '--patch', 'patch.yml']
const workspace = (): Scratch => scratch({ 'plugin.mjs': PLUGIN, 'patch.yml': PATCH })

async function json(box: Scratch, ...args: string[]) {
  return JSON.parse((await box.dsh(['sessions', ...args, '--json'])).stdout)
}

describe('a session in a slow tool', () => {
  it('refuses a second writer, can be followed, and survives kill -9 without running the call again', async () => {
    const box = workspace()
    const first = box.start([...RUN, 'start'], { env: { HANG: '1' } })
    await first.waitFor('working')
    const [{ id, location, holder }] = await json(box, 'list')
    expect(holder.pid).toBe(first.child.pid)

    const before = readFileSync(location, 'utf8')
    const second = await box.dsh([...RUN, '--resume', id, 'me too'])
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(`process ${first.child.pid}`) })
    expect(readFileSync(location, 'utf8')).toBe(before)
    const follower = box.start(['sessions', 'show', id, '--follow'])
    await follower.waitFor('call work')

    first.child.kill('SIGKILL')
    await first.done
    expect(await box.dsh([...RUN, '--continue', 'go on'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^2 results/),
    })
    // Once for the killed call, and once for the new task's.
    expect(box.read('ran.txt')).toBe('xx')
    await follower.waitFor(/TOOL_OUTCOME_UNKNOWN[^]*Interrupted[^]*Turn 2[^]*Completed/)
  })
})

it('stops before the tool when the log cannot grow, and goes on later', async () => {
  const box = workspace()
  // The limit counts blocks of 512 bytes. The first request fits, and the reply does not.
  const limited = spawnSync('sh', ['-c', 'ulimit -f 400; exec "$@"', 'sh', process.execPath, DSH_BIN, ...RUN, 'go'], {
    cwd: box.cwd,
    env: { ...box.env, PADDING: '500000' },
    encoding: 'utf8',
  })
  expect(limited).toMatchObject({ status: 1, stderr: expect.stringContaining('Cannot save the session') })
  expect(existsSync(`${box.cwd}/ran.txt`)).toBe(false)
  expect(await json(box, 'verify')).toMatchObject([{ ok: true, warnings: [] }])
  expect((await box.dsh([...RUN, '--continue', 'again'])).code).toBe(0)
})

describe('dsh sessions', () => {
  it('searches with the plugin that replaces the stock engine', async () => {
    const box = workspace()
    for (const task of ['first', 'second']) await box.dsh([...RUN, task])
    const [second, first] = (await json(box, 'list')).map(({ id }) => id)
    box.write({
      'engine.mjs': `export const apply = (ctx) => void ctx.provide('sessionQuery', {
        async searchSessions({ query, cursor = '0' }) {
          const id = ${JSON.stringify(['deleted', first, second])}[cursor]
          const bestMatch = { sessionId: id, seq: 3, type: 'user/message', snippet: 'like ' + query }
          return { items: [{ header: { id }, bestMatch }], ...(cursor < 2 && { nextCursor: String(Number(cursor) + 1) }) }
        },
      })`,
      'off.yml': '- { id: session-query-sqlite, disabled: true }',
      'engine.yml': '- insert: [{ name: ./engine.mjs }]',
    })
    const replaced = ['--patch', 'off.yml', '--patch', 'engine.yml']
    expect(await json(box, 'search', 'this', ...replaced)).toMatchObject([{ id: first }, { id: second }])
    const { stdout } = await box.dsh(['sessions', 'search', 'this', '--limit', '1', ...replaced])
    expect(stdout).toMatch(/^\S+ .* first\n {2}like this\n$/)
    expect(await json(box, 'search', 'second', '--patch', 'off.yml')).toMatchObject([{ id: second }])
  })

  it('shows, searches, forks, exports and deletes a session', async () => {
    const box = workspace()
    await box.dsh([...RUN, 'tidy the 仓库'])
    const [{ id, title, cwd, location }] = await json(box, 'list', '--here')
    expect([title, cwd]).toEqual(['tidy the 仓库', box.cwd])

    const { stdout } = await box.dsh(['sessions', 'show', id.slice(8, 14)])
    expect(stdout).toMatch(/Turn 1\n {2}Step 1\n[^]*work done, .* m?s: worked[^]*1 turn, 2 steps, 1 call, tokens 2 in/)
    expect(stdout).toContain('cached prefix broken: plugin worker added the prompt section "late"')
    expect(stdout).toContain('1 results \\x1b[31m')
    expect(await json(box, 'search', '仓库')).toMatchObject([{ id, matches: [{ turn: 1 }] }])
    expect((await box.dsh(['sessions', 'export'])).stdout).toContain('## Turn 1')

    expect((await box.dsh(['sessions', 'export', '-o', location])).stderr).toContain('never replaces')
    await box.dsh(['sessions', 'export', id, '-o', 'run.jsonl'])
    expect(box.read('run.jsonl')).not.toContain(box.cwd)
    const { header, turns } = await json(box, 'show', 'run.jsonl')
    expect([header.id, turns[0].stepCount, turns[0].durationMs]).toEqual(['{{session:1}}', 2, undefined])

    const fork = await json(box, 'fork', id, '--at-turn', '1')
    expect(await json(box, 'rm', id)).toEqual({ removed: [id] })
    expect(await json(box, 'list')).toMatchObject([{ id: fork.id, parentSession: id }])
  })

  it("imports upstream's logs once, past a broken one, and continues them", async () => {
    const box = workspace()
    box.write({
      'old/sessions/--a--/bad/session.jsonl': 'junk',
      'old/sessions/--a--/good/session.jsonl.zstd': readFileSync(VERSION_0),
    })
    const first = await box.dsh(['sessions', 'import', 'old', '--cwd', '.'])
    expect(first).toMatchObject({ code: 1, stderr: expect.stringContaining('bad/session.jsonl: line 1') })
    expect((await box.dsh([...RUN, '--continue', 'go on'])).stdout).toMatch(/^3 results/)
    expect(await json(box, 'import', VERSION_0)).toMatchObject([{ status: 'already-stored' }])
  })

  it('lists the logs of a home that upstream used, and imports them where they lie', async () => {
    const box = scratch()
    const path = `${box.dshHome}/sessions/--project--/session-d0cc8ea5-b76d-4fcf-bd08-1c986f28e823/session.jsonl.zstd`
    box.write({ [path]: readFileSync(VERSION_0) })
    expect((await box.dsh(['sessions', 'list'])).stdout).toContain('[upstream] Echo a greeting')
    expect(await json(box, 'import', box.dshHome, 'd0cc')).toMatchObject([
      { status: 'imported' },
      { status: 'already-stored' },
    ])
    expect(readFileSync(path)).toEqual(readFileSync(VERSION_0))
  })

  it('finds damage, and repairs a stored log or a copy of a file', async () => {
    const box = workspace()
    await box.dsh([...RUN, 'go'])
    const [{ id, location }] = await json(box, 'list')
    const lines = readFileSync(location, 'utf8').split('\n')
    for (const path of [location, `${box.cwd}/copy.jsonl`])
      writeFileSync(path, lines.toSpliced(8, 0, lines[7]!).join('\n'))

    expect(await box.dsh(['sessions', 'verify'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('line 9 has seq 6'),
    })
    const mixed = await box.dsh(['sessions', 'verify', 'nope', id])
    expect(mixed.stdout).toMatch(/FAILED nope[^]*line 9 has seq 6[^]*2 logs checked/)
    expect((await box.dsh(['sessions', 'repair', id])).stdout).toMatch(/^Line 9 repeats event 6: dropped it.\nRepaired/)
    expect(await json(box, 'repair', 'copy.jsonl')).toMatchObject({
      original: 'copy.jsonl',
      repaired: 'copy.repaired.jsonl',
    })
    expect([readFileSync(location, 'utf8'), box.read('copy.repaired.jsonl')]).toEqual([
      lines.join('\n'),
      lines.join('\n'),
    ])
  })

  it("uses the store that a patch names, whatever the patch's other plugins do", async () => {
    const box = scratch({
      'broken.mjs': 'throw new Error("broken")',
      'patch.yml': '- { id: session-persistence-jsonl, config: { root: ./logs } }\n- insert: [{ name: ./broken.mjs }]',
    })
    await box.dsh(['sessions', 'import', VERSION_0, '--patch', 'patch.yml'])
    expect(await json(box, 'list')).toEqual([])
    expect(await json(box, 'list', '--patch', 'patch.yml')).toMatchObject([
      { location: expect.stringContaining('/logs/') },
    ])
  })

  it.each([
    ['shwo', 'Did you mean "show"?'],
    ['show --folow', 'Did you mean "--follow"?'],
    ['show missing.jsonl', 'There is no file missing.jsonl.'],
    ['show nope', 'There is no session "nope".'],
    ['list --limit 0', '--limit needs a number from 1 up'],
    ['list --limit x', '--limit needs a whole number'],
    ['rm', 'needs a session id'],
  ])('refuses %s in one line', async (line, message) => {
    const { code, stdout, stderr } = await scratch().dsh(['sessions', ...line.split(' ')])
    expect([code, stdout, stderr.trimEnd().split('\n')]).toEqual([1, '', [expect.stringContaining(message)]])
  })
})
