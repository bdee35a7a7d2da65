import type { Context } from '@deepseek-ai/cordis'
import { callTool, say, type ScriptedReply } from '@dsh-keel/dsh-testkit'
import { describe, expect, it } from 'vitest'
import { tool, transcript } from '../../../test/app.ts'
import { DOWN, ENTER, ESC, openChat, type Rig } from './chat-rig.ts'

const askAlways = (ctx: Context): void =>
  void ctx.on('tools/pre-execute', () => ({ kind: 'ask', reason: 'A rule asks.' }))

async function guarded(...model: ScriptedReply[]): Promise<Rig & { ran: unknown[] }> {
  const ran: unknown[] = []
  const tools = ['bash', 'write'].map((name) => tool(name, (args) => `ran ${ran.push(args)}`))
  const rig = await openChat({ model: [...model, say('Finished')], plugins: [...tools, askAlways] })
  rig.send('go')
  return { ...rig, ran }
}

describe('an approval', () => {
  it('for the session is not asked again', async () => {
    const call = callTool('bash', { command: 'make' })
    const { see, terminal, ran } = await guarded(call, call)
    await see('2. Allow this exact command for this session')
    terminal.type('2')
    expect((await see('Finished')).match(/Approval needed/g)).toHaveLength(1)
    expect(ran).toHaveLength(2)
  })

  it('passes the reason for a refusal to the model', async () => {
    const { app, see, send, terminal, ran } = await guarded(callTool('bash', { command: 'make' }))
    await see('6. No, and say why')
    terminal.type('6')
    await see('What should the agent know?')
    send('use ninja')
    await see('Finished')
    expect(ran).toEqual([])
    expect(transcript(app.model.requests[1]!).at(-1)).toContain('use ninja')
  })

  it('is dropped with the turn on Esc', async () => {
    const { see, terminal, ran } = await guarded(callTool('bash', { command: 'make' }))
    await see('Allow bash?')
    terminal.type(ESC)
    expect(await see('■ Cancelled')).not.toContain('Allow bash?')
    expect(ran).toEqual([])
  })

  it('shows every argument, every line of a long command, and hidden characters', async () => {
    const lines = ['rm -rf x\r\x1b[2Kls\u200b\u{e0041}', ...Array.from({ length: 60 }, (_, index) => `step ${index}`)]
    const { see } = await guarded(callTool('bash', { command: lines.join('\n'), workdir: '/srv' }))
    const text = await see('scroll up to read it all')
    expect(text).toContain('┃ workdir: /srv\n┃ $ rm -rf x\\r\\x1b[2Kls\\u{200b}\\u{e0041}\n')
    expect(text.match(/^┃ {3}step \d+$/gm)).toHaveLength(60)
  })

  it('shows all of a long diff, and of its long lines', async () => {
    const { see } = await guarded(callTool('write', { file_path: 'a.txt', content: `${'§'.repeat(900)}\n`.repeat(50) }))
    expect((await see('Allow write?')).match(/§/g)).toHaveLength(900 * 50)
  })

  it("of another agent says so, and waits behind the chat's own", async () => {
    const [own, other] = ['make', 'deploy'].map((command) => callTool('bash', { command }))
    const { app, see, terminal, ran } = await guarded(own!, other!, say('Finished'))
    await see('Allow bash?')
    const finished = app.run('work elsewhere')
    await expect.poll(() => app.events('approval/asked'), { timeout: 20_000 }).toHaveLength(1)
    expect(await terminal.text()).not.toContain('deploy')
    terminal.type('n')
    await see(/Approval needed: bash \(another agent\)[^]*deploy[^]*Allow bash\?/)
    terminal.type('y')
    await finished
    expect(ran).toEqual([{ command: 'deploy' }])
  })

  it('is not answered by keys that were meant for a message', async () => {
    const { chat, see, terminal, ran } = await guarded(callTool('bash', { command: 'make' }))
    await expect.poll(() => chat.dialogs.waiting, { interval: 1, timeout: 30_000 }).toBe(true)
    terminal.type('y', '1', ENTER, 'one more')
    await see('Allow bash?')
    // The draft is still open, so even now a short cut or Enter belongs to it.
    terminal.type('y', ENTER)
    await see('Queued: one morey')
    expect(ran).toEqual([])
    await see('Allow bash?')
    terminal.type('y')
    await see('Finished')
    expect(ran).toHaveLength(1)
  })
})

it('puts questions to the user: a choice, several, and free text', async () => {
  const options = [{ label: 'Red', description: 'warm' }, { label: 'Blue' }]
  const questions = [
    { id: 'one', question: 'Which?', options },
    { id: 'many', question: 'Which ones?', options, multi_select: true },
    { id: 'text', question: 'Why?' },
  ]
  const { app, see, send, terminal } = await openChat({
    model: [callTool('ask_user_question', { questions }), say('Thanks')],
  })
  send('go')
  expect(await see('(1 of 3)')).toContain('• Red: warm')
  terminal.type(DOWN, ENTER)
  await see('(2 of 3)')
  terminal.type(' ', '3', ENTER)
  await see('Esc goes back')
  send('green')
  await see('(3 of 3)')
  terminal.type('因', DOWN)
  send('为')
  await see('Thanks')
  const answers = [
    { id: 'one', selected: ['Blue'] },
    { id: 'many', selected: ['Red'], custom: 'green' },
    { id: 'text', selected: [], custom: '因为' },
  ]
  expect(transcript(app.model.requests[1]!).at(-1)).toContain(JSON.stringify({ answers }))
})
