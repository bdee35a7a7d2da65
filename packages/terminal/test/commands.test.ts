import { readFile, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { CommandDefinition } from '@dsh-keel/dsh-commands'
import * as compaction from '@dsh-keel/dsh-compaction'
import Settings from '@dsh-keel/dsh-settings/file'
import type { LlmModelInfo, LlmProviderInfo } from '@dsh-keel/dsh-llm'
import { callTool, say, ScriptedModel, type PluginEntry } from '@dsh-keel/dsh-testkit'
import { expect, it, vi } from 'vitest'
import { tool, transcript } from '../../../test/app.ts'
import { DOWN, ENTER, ESC, openChat } from './chat-rig.ts'

function command(name: string, handler: CommandDefinition['handler'], recordInput = true): PluginEntry {
  const apply = (ctx: Context): void =>
    void ctx.commands.register({ name, description: `Does ${name}`, handler, recordInput })
  return { name, inject: ['commands'], apply }
}

class KeyedModel extends ScriptedModel {
  override providerInfo(id: string): LlmProviderInfo {
    return { id, name: id, apiKeyEnv: `${id.toUpperCase()}_TEST_KEY` }
  }

  override async listModels(provider: string): Promise<LlmModelInfo[]> {
    return ['small', 'large'].map((id) => ({ provider, id, name: id }))
  }
}

function provider(name: string, model: ScriptedModel): PluginEntry {
  return { name, inject: ['llm'], apply: (ctx: Context) => void ctx.llm.registerAdapter([name], model) }
}

it("lists, completes and runs a plugin's command, and suggests it for a misspelling", async () => {
  const greet = command('greet', ({ rawInput }) => ({ kind: 'success', text: `Hello${rawInput}` }))
  const { app, send, see, terminal } = await openChat({ plugins: [greet] })
  send('/help')
  await see(/\/greet +Does greet\n[^]*\/rewind[^]*Ctrl-O/)
  terminal.type('/gr', '\t')
  send('there')
  await see('❯ /greet there\n  Hello there')
  send('/gret')
  await see('There is no command /gret. Did you mean "/greet"?')
  expect(app.model.requests).toEqual([])
})

it('cancels a command that hangs, and then sends what was typed meanwhile', async () => {
  const { send, see, terminal } = await openChat({
    model: [say('Got it')],
    plugins: [command('hang', () => new Promise(() => {}))],
  })
  send('/hang')
  send('later')
  await see(/Running \/hang[^]*Queued: later/)
  terminal.type(ESC)
  await see(/\/hang was cancelled\.[^]*Got it/)
})

it('keeps keys and secret arguments out of the history, the log and the request', async () => {
  const { app, chat, home, send, see } = await openChat({
    model: [say('Hi')],
    plugins: [command('token', () => ({ kind: 'success' }), false)],
  })
  for (const line of ['/token hunter2', '/login hunter2', '/tokn hunter2', 'sk-hunter2-0123456789abcdef', 'hello'])
    send(line)
  expect(await see('Hi')).not.toContain('hunter2')
  await chat.close()
  expect(await readFile(join(home, 'terminal-history.jsonl'), 'utf8')).toBe('"hello"\n')
  expect(JSON.stringify([chat.conversation.agent.session.events, app.model.requests])).not.toContain('hunter2')
})

it('switches the model, and asks a provider that is not in use for its list only when it is picked', async () => {
  const other = new KeyedModel([say('From other')])
  const listModels = vi.spyOn(other, 'listModels')
  const { send, see, terminal } = await openChat({ plugins: [provider('other', other)] })
  send('/model othr/x')
  await see('There is no provider "othr". Did you mean "other"?')
  send('/model')
  await see('Which model?')
  expect(listModels).not.toHaveBeenCalled()
  terminal.type('other', ENTER)
  await see('Which model of other?')
  terminal.type('larg', ENTER)
  send('hi')
  await see(/From other[^]*other\/large · workspace-write/)
  expect(other.requests[0]).toMatchObject({ provider: 'other', model: 'large' })
})

it('rewinds to an earlier message for editing, and keeps a permission that was narrowed since', async () => {
  const { app, chat, send, see, terminal } = await openChat({ model: [say('A1'), say('A2'), say('A3'), say('A4')] })
  for (const turn of [1, 2, 3]) {
    send(`question ${turn}`)
    await see(new RegExp(`A${turn}\n\n❯ Message`))
  }
  const original = chat.conversation.agent.id
  send('/permission')
  await see('1. read-only')
  terminal.type('1')
  await see('scripted · read-only')
  send('/rewind')
  await see('Rewind to before which message?')
  terminal.type(DOWN, ENTER)
  await see(/Rewound to before turn 2[^]*❯ question 2\n {2}scripted\/scripted · read-only/)
  send(', edited')
  await see('A4')
  expect(transcript(app.model.requests[3]!)).toEqual(['user: question 1', 'assistant: A1', 'user: question 2, edited'])
  expect(chat.conversation.agent.session.header.parentSession).toBe(original)
})

it('shows only the end of a long session when it switches to it', async () => {
  const { send, see } = await openChat({
    model: [...Array.from({ length: 200 }, () => callTool('step')), say('A1'), say('A2')],
    plugins: [tool('step', () => 'ok')],
  })
  send('first')
  await see(/A1\n\n❯ Message/)
  send('second')
  await see(/A2\n\n❯ Message/)
  send('/rewind 2')
  const [, recap = ''] = (await see(/Rewound[^]*A1\n\n❯ second/)).split('Earlier messages are left out')
  expect(recap).toContain('✓ step')
  expect(recap).not.toContain('❯ first')
})

it('reports a compaction once', async () => {
  const { send, see } = await openChat({ model: () => say('Short'), plugins: [compaction] })
  send('word '.repeat(3000))
  await see(/Short\n\n❯ Message/)
  send('/compact')
  expect(await see(/❯ \/compact\n {2}Compacted.*\n\n❯ Message/)).not.toContain('Summarised')
})

it('reports tokens, cache hits and cost', async () => {
  const usage = { inputTokens: 250_000, cacheReadTokens: 750_000, outputTokens: 500_000 }
  const { send, see } = await openChat({ model: [say('Hi', { usage })] })
  send('hello')
  await see(/Hi\n\n❯ Message/)
  send('/cost')
  await see('Session:   1M in (75% cached), 500k out, $2.00 (1 turn, 1 step)')
})

it('catches a mistyped model, and saves one as the default', async () => {
  const { home, see, send } = await openChat({ plugins: [Settings, provider('other', new KeyedModel([]))] })
  send('/model other/smal')
  await see('Did you mean "other/small"?')
  send('/model other/smal --force --default')
  await see('saved as the default')
  expect(await readFile(join(home, 'settings.yaml'), 'utf8')).toBe(
    'agent-default-model:\n  provider: other\n  model: smal\n',
  )
})

it('on a first run, can store the key of another provider and make its model the default', async () => {
  const { home, see, send, terminal } = await openChat({
    model: new KeyedModel([]),
    plugins: [Settings, provider('other', new KeyedModel([say('From other')]))],
  })
  await writeFile(join(home, 'settings.yaml'), '# mine\nagent-loop:\n  maxParallelToolCalls: 2\n')
  await see(/No API key was found for scripted[^]*Which provider\?/)
  terminal.type('2')
  await see('Paste your other key')
  send('typed-secret')
  await see('Which model of other?')
  terminal.type(ENTER)
  send('hi')
  await see('From other')

  expect(terminal.writes.join('')).not.toContain('typed-secret')
  expect(await readFile(join(home, '.credentials.yaml'), 'utf8')).toMatch(/OTHER_TEST_KEY: "?typed-secret/)
  expect((await stat(join(home, '.credentials.yaml'))).mode & 0o777).toBe(0o600)
  expect(await readFile(join(home, 'settings.yaml'), 'utf8')).toBe(
    '# mine\nagent-loop:\n  maxParallelToolCalls: 2\nagent-default-model:\n  provider: other\n  model: small\n',
  )
})
