import { existsSync, mkdirSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { expect, it } from 'vitest'
import { deferred } from '../../../test/app.ts'
import { createWorld, eventually } from '../../../test/scenarios/world.ts'
import { requireProgram } from '../../../test/support/index.ts'
import { listen } from '../../network/test/servers.ts'
import { startEditor } from './editor.ts'

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const call = (name, args) => ({ calls: [{ name, arguments: args }] })
const shows = (text) => ({ type: 'content', content: { type: 'text', text: expect.stringContaining(text) } })
const toolNames = ({ tools }) => tools.map((tool) => tool.function.name)
const lastMessage = ({ messages }) => JSON.stringify(messages.at(-1))

it('shows a whole job, undoes it, and shows it again to an editor that loads the session', async () => {
  const world = await createWorld([
    { reasoning: 'Let me plan.', ...call('todo_write', { todos: [{ content: 'Change it', status: 'in_progress' }] }) },
    call('read', { file_path: 'note.txt' }),
    call('edit', { file_path: 'note.txt', old_string: 'marmalade', new_string: 'honey' }),
    call('read', { file_path: 'absent.txt' }),
    call('bash', { command: String.raw`printf '1/2\r\033[32m2/2\033[0m'`, description: 'Count' }),
    { text: 'Changed.' },
  ])
  const { cwd } = world.files
  const path = join(cwd, 'note.txt')
  const editor = await startEditor(world)
  const { sessionId, say } = await editor.open()
  const stopped = await say(
    'Compare',
    { type: 'resource_link', name: 'note.txt', uri: pathToFileURL(path).href },
    { type: 'resource', resource: { uri: 'file:///my%20draft.md#L1:2', text: 'Unsaved ``` text' } },
    { type: 'image', mimeType: 'image/png', data: PNG },
  )
  expect(stopped).toEqual({ stopReason: 'end_turn' })
  const said = `Compare ${path} /my draft.md#L1:2\n\nThe content of /my draft.md#L1:2:\n\`\`\`\`\nUnsaved \`\`\` text\n\`\`\`\``
  expect(world.said()).toEqual([said])
  expect(world.logged('user/message')[0].content[1].attachment).toMatchObject({ width: 1, mediaType: 'image/png' })
  const showsTheJob = (shown) => {
    expect(shown.text()).toMatch(/^Changed\./)
    expect(shown.text('agent_thought_chunk')).toBe('Let me plan.')
    expect(shown.of('plan')).toMatchObject([{ entries: [{ content: 'Change it', status: 'in_progress' }] }])
    const diff = { type: 'diff', path, oldText: expect.stringContaining('marmalade') }
    expect(shown.calls().slice(1)).toMatchObject([
      { kind: 'read', status: 'completed', locations: [{ path }], content: [shows('marmalade')] },
      { kind: 'edit', status: 'completed', locations: [{ path }], content: [diff] },
      { status: 'failed' },
      { kind: 'execute', content: [{ content: { text: '```\n2/2\n```' } }] },
    ])
    expect(JSON.stringify(shown.calls())).not.toContain('<path>')
  }
  showsTheJob(editor)

  const commands = editor.of('available_commands_update').flatMap((update) => update.availableCommands)
  expect(commands.map(({ name }) => name)).toEqual(expect.arrayContaining(['undo', 'redo', 'diff', 'compact']))
  await say('/diff')
  expect(editor.text()).toContain('+The code word is honey.')
  await say('/undo')
  expect(world.files.read('note.txt')).toContain('marmalade')
  await say('/redo')
  expect(world.files.read('note.txt')).toContain('honey')
  await expect(say('/undoo')).rejects.toThrow('Did you mean "/undo"?')
  await editor.close()

  const later = await startEditor(world)
  const listed = await later.agent.request('session/list', { cwd })
  expect(listed).toMatchObject({ sessions: [{ sessionId, cwd, title: expect.stringContaining('Compare') }] })
  expect(await later.agent.request('session/list', { cwd: world.files.home })).toEqual({ sessions: [] })
  await later.agent.request('session/load', { sessionId, cwd, mcpServers: [] })
  await eventually(() => showsTheJob(later))
  expect(later.of('user_message_chunk').slice(0, 2)).toMatchObject([
    { content: { text: said } },
    { content: { type: 'image', data: PNG } },
  ])
})

it("gives each session its own folder and the editor's MCP servers, and keeps plugins off stdout", async () => {
  const world = await createWorld([call('mcp__notes__where', {}), { text: 'One.' }, { text: 'Two.' }])
  const { files } = world
  files.write({
    'noisy.mjs': "export const apply = () => console.log('noise')",
    'noisy.yml': '- insert: [{ name: ./noisy.mjs }]',
    '../other/AGENTS.md': 'Speak of pelicans.',
  })
  const other = join(files.root, 'other')
  const editor = await startEditor(world, { args: ['--patch', 'noisy.yml', '--permission', 'danger-full-access'] })
  const args = [fileURLToPath(new URL('notes-server.mjs', import.meta.url))]
  const mcpServers = [
    { name: 'notes', command: process.execPath, args, env: [{ name: 'NOTE', value: '${literal}' }] },
    { name: 'broken', command: join(files.root, 'absent'), args: [], env: [] },
  ]
  const [first, second] = await Promise.all([editor.open({ cwd: other, mcpServers }), editor.open()])
  await first.say('Where?')
  await second.say('And here?')
  expect(editor.calls()[0].content).toEqual([shows(`\${literal} in ${other}`)])
  expect(editor.text()).toMatch(/warning.*broken/)
  const [one, two] = [await world.request(1), await world.request(3)]
  expect([one, two].map((body) => JSON.stringify(body).includes('pelicans'))).toEqual([true, false])
  expect(toolNames(two)).not.toContain('mcp__notes__where')
  expect((await editor.close()).stderr).toContain('noise')
})

it('offers modes and models, and refuses what it cannot do with the reason', async () => {
  const world = await createWorld([{ text: 'Hi.' }])
  const editor = await startEditor(world)
  const { agent } = editor
  const { sessionId, modes, configOptions, say } = await editor.open()
  expect(modes.availableModes.map(({ id }) => id)).toContain('read-only')
  const value = 'deepseek-official/deepseek-v4-pro'
  expect(configOptions.find(({ id }) => id === 'model').options).toContainEqual({ value, name: value })
  const set = (configId, to) => agent.request('session/set_config_option', { sessionId, configId, value: to })
  await agent.request('session/set_mode', { sessionId, modeId: 'read-only' })
  await set('model', value)
  const changed = await set('effort', 'max')
  expect(changed.configOptions.map(({ currentValue }) => currentValue)).toEqual(['read-only', value, 'max'])
  await say('Hello')
  expect(await world.request(1)).toMatchObject({ model: 'deepseek-v4-pro', reasoning_effort: 'max' })
  await say('/permission workspace-write')
  expect(editor.of('current_mode_update').at(-1).currentModeId).toBe('workspace-write')

  await expect(set('model', 'nobody/x')).rejects.toMatchObject({ code: -32602, message: /no provider/ })
  await expect(set('mode', 'reckless')).rejects.toThrow('reckless')
  await expect(say(' ')).rejects.toThrow('The message is empty.')
  await expect(editor.open({ cwd: 'relative' })).rejects.toThrow('absolute path')
  const absent = { sessionId: 'absent', cwd: world.files.cwd, mcpServers: [] }
  await expect(agent.request('session/load', absent)).rejects.toMatchObject({ code: -32002 })
  await agent.request('session/close', { sessionId })
  await expect(say('Hello')).rejects.toThrow('is not open')
})

it('loads a thread in which nothing was said, with the settings that were picked for it', async () => {
  const world = await createWorld([{ text: 'Hi.' }])
  const first = await startEditor(world)
  const { sessionId, say } = await first.open()
  await first.agent.request('session/set_mode', { sessionId, modeId: 'read-only' })
  await say('/effort max')
  await first.close()

  const { agent } = await startEditor(world)
  expect((await agent.request('session/list', {})).sessions).toEqual([])
  const { configOptions } = await agent.request('session/load', { sessionId, cwd: world.files.cwd, mcpServers: [] })
  expect(configOptions.map(({ currentValue }) => currentValue)).toEqual(['read-only', expect.any(String), 'max'])
  await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text: 'Hello' }] })
  expect((await agent.request('session/list', {})).sessions).toMatchObject([{ sessionId }])
})

it('asks for a missing key, and goes on once it is saved', async () => {
  const world = await createWorld([{ text: 'Hi.' }])
  const env = { DEEPSEEK_BASE_URL: world.env.DEEPSEEK_BASE_URL }
  world.files.write({ 'key.yml': '- id: llm-deepseek\n  config: { apiKeyEnv: MY_KEY }' })
  const args = ['--patch', 'key.yml']
  const editor = await startEditor({ ...world, env }, { args, capabilities: { auth: { terminal: true } } })
  const { say } = await editor.open()
  const refusal = await say('Hello').catch((error) => error)
  expect([refusal.code, refusal.message]).toEqual([-32000, expect.stringContaining('dsh login')])
  const login = await world.files.dsh(['acp', ...args, ...editor.info.authMethods[0].args], { env, input: 'key\n' })
  expect(login.code).toBe(0)
  expect(await say('Hello')).toEqual({ stopReason: 'end_turn' })
  expect(editor.text()).toContain('Hi.')
})

it("applies a project's patch only once the person trusts it", async () => {
  const world = await createWorld([{ text: 'One.' }, { text: 'Two.' }, { text: 'Three.' }])
  world.files.write({ '.dsh/cordis.patch.yml': '- id: tool-todo\n  disabled: true\n' })
  const editor = await startEditor(world)
  for (const [at, answer] of ['Not now', 'Trust it', undefined].entries()) {
    const { sessionId, say } = await editor.open()
    await editor.agent.request('session/set_mode', { sessionId, modeId: 'read-only' })
    const running = say('Hello')
    if (answer) expect(JSON.stringify(await editor.pick(answer))).toContain('disabled: true')
    await running
    expect(toolNames(await world.request(at + 1)).includes('todo_write')).toBe(at === 0)
    expect([world.logs().at(-1)[0].id, world.logged('sandbox/mode').at(-1)]).toEqual([sessionId, { mode: 'read-only' }])
  }
})

it.skipIf(!requireProgram('bwrap'))(
  'asks for a folder in a permission request, and takes a cancelled one as a refusal',
  async () => {
    const outside = (world) => join(world.files.home, 'shared')
    const replies = [deferred(), deferred()]
    const world = await createWorld([...replies.map(({ promise }) => promise), { text: 'Done.' }])
    mkdirSync(outside(world))
    const command = `touch ${outside(world)}/made && echo made it`
    for (const { resolve } of replies)
      resolve(call('bash', { command, description: 'Touch', add_dir: outside(world), justification: 'It is shared.' }))
    const editor = await startEditor(world)
    const { sessionId, say } = await editor.open()

    const cancelled = say('Touch it')
    const request = await editor.nextQuestion()
    expect(request.toolCall.toolCallId).toBe(editor.calls()[0].toolCallId)
    expect(JSON.stringify(request.toolCall)).toContain(command)
    expect(request.options.map(({ kind }) => kind)).toContain('allow_always')
    await editor.agent.notify('session/cancel', { sessionId })
    request.answer({ outcome: { outcome: 'cancelled' } })
    expect(await cancelled).toEqual({ stopReason: 'cancelled' })
    expect(existsSync(join(outside(world), 'made'))).toBe(false)

    const allowed = say('Again')
    await editor.pick('once')
    await allowed
    expect(editor.calls()).toMatchObject([
      { status: 'failed' },
      { kind: 'execute', title: command, status: 'completed' },
    ])
    expect(editor.calls()[1].content).toEqual([shows('made it')])
  },
)

it("puts the agent's questions in a form, if the editor has forms", async () => {
  const options = [{ label: 'Red' }, { label: 'Blue' }]
  const questions = [
    { id: 'colours', question: 'Which colours?', options, multi_select: true },
    { id: 'name', question: 'What name?' },
  ]
  const world = await createWorld([call('ask_user_question', { questions }), { text: 'Painted.' }])
  const editor = await startEditor(world, { capabilities: { elicitation: { form: {} } } })
  const running = (await editor.open()).say('Paint it')
  const { requestedSchema, answer } = await editor.nextQuestion()
  expect(requestedSchema.properties).toMatchObject({ choice0: { type: 'array' }, text1: { title: 'What name?' } })
  answer({ action: 'accept', content: { choice0: ['Red', 'Blue'], text1: 'Dinghy' } })
  await running
  expect(lastMessage(await world.request(2))).toMatch(/Red\W+Blue.*Dinghy/)
})

it.skipIf(!requireProgram('bwrap'))('plans first, and then shows the output of a command while it runs', async () => {
  const command = 'echo started; until [ -e go ]; do sleep 0.05; done'
  const world = await createWorld([
    call('exit_plan_mode', { plan: '# Wait for the file' }),
    call('bash', { command, description: 'Wait' }),
    { text: 'Done.' },
  ])
  const editor = await startEditor(world, { capabilities: { elicitation: { form: {} } } })
  const { sessionId, modes, say } = await editor.open()
  expect(modes.availableModes.map(({ id }) => id)).toContain('plan')
  await editor.agent.request('session/set_mode', { sessionId, modeId: 'plan' })
  const running = say('Wait for it')
  expect((await editor.pick('Accept')).toolCall.content).toMatchObject([{ content: { text: '# Wait for the file' } }])
  const live = { status: 'in_progress', content: [{ content: { text: '```\nstarted\n```' } }] }
  await eventually(() => expect(editor.calls().at(-1)).toMatchObject(live))
  expect(editor.of('current_mode_update').map(({ currentModeId }) => currentModeId)).toEqual([
    'plan',
    'workspace-write',
  ])
  world.files.write({ go: '' })
  expect(await running).toEqual({ stopReason: 'end_turn' })
})

it('steers with a second prompt, goes back in the same thread, and saves a turn that the editor abandons', async () => {
  const [first, never] = [deferred(), deferred()]
  const world = await createWorld([first.promise, { text: 'Steered.' }, { text: 'Two.' }, never.promise])
  const editor = await startEditor(world)
  const { say } = await editor.open()
  const prompts = [say('Start')]
  await world.request(1)
  prompts.push(say('Go left'))
  await eventually(() => expect(JSON.stringify(world.logged('agent/inbox/spliced'))).toContain('Go left'))
  first.resolve({ text: 'Going right.' })
  expect(await Promise.all(prompts)).toEqual([{ stopReason: 'end_turn' }, { stopReason: 'end_turn' }])
  expect(editor.text()).toBe('Going right.\n\nSteered.')
  await say('A mistake')
  await say('/rewind 2')
  await eventually(() => expect(world.logs()).toHaveLength(2))
  expect(editor.text()).toMatch(new RegExp(`goes on as ${world.logs().at(-1)[0].id}[^]*A mistake`))

  say('Take your time').catch(() => {})
  await world.request(4)
  await editor.close()
  expect(world.said()).toEqual(['Start', 'Go left', 'Take your time'])
  await world.turnsEnded('completed', 'aborted')
})

it.skipIf(!requireProgram('bwrap'))('asks for a host while the command that wants it waits', async () => {
  const port = await listen(createServer((socket) => socket.end('hello\n')))
  const command = `read -r line < /dev/tcp/127.0.0.1/${port} && echo $line`
  const world = await createWorld([call('bash', { command, description: 'Read' }), { text: 'Done.' }])
  const editor = await startEditor(world)
  const running = (await editor.open()).say('Read it')
  expect((await editor.pick('once')).toolCall.title).toBe(`Allow connections to port ${port} of this computer?`)
  await running
  expect(editor.calls()).toMatchObject([{ title: command, status: 'completed', content: [shows('hello')] }])
})
