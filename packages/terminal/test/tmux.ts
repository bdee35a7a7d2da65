import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, vi } from 'vitest'
import { DSH_BIN, isRunning, scratch, type Scratch } from '../../../test/support/index.ts'

/** Runs `dsh`, then reports its exit code and whether the terminal's settings are as they were. */
const LAUNCHER = `#!/bin/sh
ulimit -c 0
before=$(stty -g)
sh -c 'echo $$ > "$ROOT/pid"; exec "$NODE" "$DSH" "$@"' dsh "$@"
code=$?
[ "$before" = "$(stty -g)" ] && echo "exit $code, restored" || echo "exit $code, NOT restored"
`

/** `gate(name)` waits until the test creates that file. `echo` answers with the user messages that it was sent. */
const modelPlugin = (script: string): string => `
import { existsSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { callTool, say, ScriptedModel } from '@dsh-keel/dsh-testkit'
const gate = async (name) => { while (!existsSync(name)) await setTimeout(10) }
const delta = (text) => ({ type: 'text-delta', index: 0, text })
const echo = ({ messages }) => {
  const said = messages.filter(({ source }) => source.kind === 'user').map(({ content }) => content[0].text)
  return say('Heard ' + JSON.stringify(said))
}
export const inject = ['llm']
export const apply = (ctx) => void ctx.llm.registerAdapter(['scripted'], new ScriptedModel(${script}))
`

const PATCH = `
- insert: [{ id: model, name: ./model.js }]
- { id: agent-default-model, config: { provider: scripted, model: test } }
`

export interface Pane {
  readonly files: Scratch
  tmux(...args: string[]): string
  /** Types a line and presses Enter. */
  send(line: string): void
  press(...keys: string[]): void
  /** Waits until the scrollback or the screen shows the text, and returns all of both. */
  see(expected: string | RegExp): Promise<string>
  /** Every byte that reached the terminal. */
  bytes(): string
  pid(): number
}

/** A shell in a tmux server of its own, where `dsh` uses the script (JavaScript source) as its model, if given one. */
export async function openPane(script?: string, workspace: Record<string, string> = {}): Promise<Pane> {
  const files = scratch(workspace)
  const { root, dshHome } = files
  files.write({ [join(root, 'launch')]: LAUNCHER, [join(root, 'bytes')]: '' })
  if (script)
    files.write({ [join(dshHome, 'model.js')]: modelPlugin(script), [join(dshHome, 'cordis.patch.yml')]: PATCH })

  const env = { ...files.env, ROOT: root, DSH: DSH_BIN, NODE: process.env.DSH_TEST_NODE ?? process.execPath }
  const tmux = (...args: string[]): string =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', join(root, 'tmux'), ...args], { env, encoding: 'utf8' })
  files.write({ [join(root, 'bashrc')]: `PS1='$ '; unset HISTFILE; dsh() { sh "$ROOT/launch" "$@"; }` })
  tmux('new-session', '-d', '-x', '80', '-y', '24', '-c', files.cwd, 'bash --noediting --rcfile "$ROOT/bashrc"')
  onTestFinished(async () => {
    tmux('kill-server')
    // A `dsh` that is hung up on still saves its turn, into the folder that is about to be removed.
    const pidFile = join(root, 'pid')
    if (existsSync(pidFile)) await vi.waitUntil(() => !isRunning(files.read(pidFile).trim()), { timeout: 30_000 })
  })
  tmux('pipe-pane', 'cat >> "$ROOT/bytes"')

  const see: Pane['see'] = (expected) =>
    vi.waitFor(
      () => {
        const text = tmux('capture-pane', '-p', '-J', '-S', '-').replace(/ +$/gm, '').trimEnd()
        expect(text).toMatch(expected)
        return text
      },
      { timeout: 30_000, interval: 50 },
    )
  await see('$')
  return {
    files,
    tmux,
    see,
    send: (line) => void tmux('send-keys', '-l', '--', `${line}\r`),
    press: (...keys) => void tmux('send-keys', ...keys),
    bytes: () => files.read(join(root, 'bytes')),
    pid: () => Number(files.read(join(root, 'pid'))),
  }
}
