// A terminal gives an agent nothing that `bash` would refuse it.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as permission from '@dsh-keel/dsh-approval/permission'
import * as rules from '@dsh-keel/dsh-approval/rules'
import * as autoReview from '@dsh-keel/dsh-auto-review'
import * as network from '@dsh-keel/dsh-network'
import * as planMode from '@dsh-keel/dsh-plan-mode'
import { say } from '@dsh-keel/dsh-testkit'
import { expect, it, vi } from 'vitest'
import { available } from '../../bash-sandbox/test/support.ts'
import { site } from '../../network/test/servers.ts'
import { start } from './support.ts'

const rule = (action, command) => [rules, { rules: [{ action, tool: 'bash', args: { command } }] }]

it("shares the session's sandbox, its limits and its withheld variables", async () => {
  vi.stubEnv('MADE_UP_TOKEN', 'made-up')
  const app = await start({ files: { '../home/.ssh/id_test': 'made-up' } })
  await app.bash('echo shared > $TMPDIR/note')
  await app.open()
  const screen = await app.send('cat $TMPDIR/note ~/.ssh/id_test; printenv MADE_UP_TOKEN; touch ~/outside inside')
  expect(screen).toContain('\nshared\n')
  expect(screen).not.toContain('made-up')
  expect([join(app.home, 'outside'), app.path('inside')].map(existsSync)).toEqual([false, true])
})

it('obeys a deny rule for bash, however the command is typed', async () => {
  const app = await start({ files: { keep: '' }, plugins: [rule('deny', 'rm *')] })
  await app.open()
  const DENIED = "denied by the user's rule 1"
  expect(await app.open('rm keep')).toContain(DENIED)
  for (const text of ['rm keep', 'true\rrm keep', 'rx\x7fm keep', 'ls\x15rm keep', 'ls\x17rm keep', 'ls\x03rm keep'])
    expect(await app.send(text), JSON.stringify(text)).toContain(DENIED)

  await app.send('r', { submit: false })
  expect(await app.send('m keep')).toContain(DENIED)
  await app.send('\\')
  expect(await app.send('m keep')).toContain(DENIED)
  await app.send('\x03', { submit: false })
  expect(await app.send('echo rm keep')).toContain('\nrm keep\n')
  expect(existsSync(app.path('keep'))).toBe(true)
  expect(app.agent.session.latest('approval/rule').data).toMatchObject({ toolName: 'bash', action: 'deny' })
})

it('asks before typing what a rule asks about, and types nothing after a refusal', async () => {
  const app = await start({ plugins: [rule('ask', 'touch *')] })
  const asked = []
  app.ctx.on('approval/request', ({ arguments: { command }, refuse }) => {
    asked.push(command)
    return command === 'touch yes' ? 'allowed-once' : refuse('Not that one.')
  })
  await app.open()
  expect(await app.send('touch no')).toContain('Not that one.')
  await app.send('touch yes')
  expect(asked).toEqual(['touch no', 'touch yes'])
  expect(['no', 'yes'].map((name) => existsSync(app.path(name)))).toEqual([false, true])
})

it("obeys a plugin's guard on bash, and is closed to an agent without bash", async () => {
  const app = await start()
  const off = app.ctx.tools.guard(({ name }) => (name === 'bash' ? 'no commands today' : undefined))
  expect(await app.open()).toContain('no commands today')
  off()
  app.agent.ctx.tools.restrict({ deny: ['bash'] })
  expect(await app.open()).toContain('does not have the bash tool')
})

it('in plan mode, takes no keys in an older terminal, and a new one cannot write', async () => {
  const app = await start({ plugins: [planMode] })
  await app.open()
  app.ctx.planMode.set(app.agent, true)
  expect(await app.send('touch old')).toContain('opened with more access')
  expect(await app.open('touch new')).toContain('exited with code 1')
  app.ctx.planMode.set(app.agent, false)
  await app.send('touch later')
  expect(['old', 'new', 'later'].map((name) => existsSync(app.path(name)))).toEqual([false, false, true])
})

it.runIf(await available('bubblewrap'))('pauses a connection until a person allows it', async () => {
  const server = await site()
  const app = await start({ plugins: [network] })
  const asked = []
  app.ctx.on('approval/prompt', ({ title }) => (asked.push(title), 'allowed-once'))
  await app.open()
  expect(await app.send(`curl -s ${server.url}/hello; echo`)).toContain('\npage /hello\n')
  expect(asked).toEqual([expect.stringContaining(`${server.port}`)])
})

it('is reviewed once for each call under auto', async () => {
  const app = await start({ plugins: [[permission, { defaultPreset: 'auto' }], autoReview] })
  const reviews = []
  app.ctx.on('llm/stream', async function* (request, next) {
    if (!autoReview.isReviewRequest(request)) return yield* next()
    reviews.push(request)
    const isBad = JSON.stringify(request.messages).includes('touch bad')
    yield* say(isBad ? '{"risk":"medium","decision":"deny"}' : '{"risk":"low","decision":"allow"}')
  })
  await app.open()
  for (const name of ['good', 'bad']) await app.send(`touch ${name}`)
  expect(reviews).toHaveLength(3)
  expect(['good', 'bad'].map((name) => existsSync(app.path(name)))).toEqual([true, false])
})
