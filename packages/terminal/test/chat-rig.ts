import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Context, Fiber } from '@deepseek-ai/cordis'
import * as approval from '@dsh-keel/dsh-approval'
import * as permission from '@dsh-keel/dsh-approval/permission'
import * as questions from '@dsh-keel/dsh-approval/questions'
import * as askUser from '@dsh-keel/dsh-approval/tool-ask-user'
import * as budget from '@dsh-keel/dsh-budget'
import * as commands from '@dsh-keel/dsh-commands'
import * as sandboxPolicy from '@dsh-keel/dsh-sandbox-policy'
import { mount, type MountOptions, type PluginEntry, type TestApp } from '@dsh-keel/dsh-testkit'
import { expect, onTestFinished, vi } from 'vitest'
import { Chat } from '../src/chat.ts'
import { VirtualTerminal } from './virtual-terminal.ts'

export const ENTER = '\r'
export const ESC = '\x1b'
export const UP = '\x1b[A'
export const DOWN = '\x1b[B'
export const CTRL_C = '\x03'

export interface Rig {
  app: TestApp
  chat: Chat
  fiber: Fiber
  terminal: VirtualTerminal
  home: string
  exits: number[]
  /** Waits until the scrollback or the screen shows the text, and returns all of both. */
  see(expected: string | RegExp): Promise<string>
  /** Types a line and presses Enter. */
  send(line: string): void
}

/** Opens the chat in this process, on real plugins and an emulated terminal. */
export async function openChat({
  plugins = [],
  ...options
}: Omit<MountOptions, 'plugins'> & { plugins?: PluginEntry[] } = {}): Promise<Rig> {
  const home = await mkdtemp(join(tmpdir(), 'dsh-home-'))
  vi.stubEnv('DSH_HOME', home)
  const app = await mount({
    ...options,
    plugins: (cwd) => [
      commands,
      [budget, { prices: { scripted: { input: 1, output: 2 } } }],
      [sandboxPolicy, { mode: 'workspace-write', workspaceRoot: cwd }],
      approval,
      permission,
      questions,
      askUser,
      ...plugins,
    ],
  })
  onTestFinished(async () => {
    await app.dispose()
    vi.unstubAllEnvs()
    await rm(home, { recursive: true })
  })

  const terminal = new VirtualTerminal()
  const exits: number[] = []
  let chat!: Chat
  const apply = (ctx: Context): void => {
    chat = new Chat(ctx, terminal, { historySize: 100, cwd: app.cwd, exit: (code) => exits.push(code) })
  }
  const fiber = await app.use({ name: 'terminal', inject: ['agents', 'llm'], apply })
  await chat.start({ session: {}, task: '' })

  const see: Rig['see'] = (expected) =>
    vi.waitFor(
      async () => {
        const text = await terminal.text()
        expect(text).toMatch(expected)
        return text
      },
      { timeout: 20_000, interval: 10 },
    )
  return { app, chat, fiber, terminal, home, exits, see, send: (line) => terminal.type(line, ENTER) }
}
