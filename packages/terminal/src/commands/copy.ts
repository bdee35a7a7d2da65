import { count, placesOf, printable, usageError } from '@dsh-keel/dsh-common'
import { textOf } from '@dsh-keel/dsh-llm'
import { startChild } from '@dsh-keel/dsh-subprocess/process'
import { Lexer, marked } from 'marked'
import type { Ui } from '../ui.ts'
import type { ChatCommand } from './types.ts'

const TOOL_TIMEOUT_MS = 3000

export const copy: ChatCommand = {
  name: 'copy',
  description: 'Copy the last reply, or its last block of code',
  input: { hint: '[code]' },
  async run({ ui, argument }) {
    if (argument && argument !== 'code') throw usageError('Use /copy or /copy code.')
    const replies = ui.conversation.session.eventsOfType('assistant/message')
    const reply = replies.map(({ data }) => textOf(data.message.content)).findLast((text) => text.trim())
    const text = reply && argument ? lastCodeBlock(reply) : reply
    if (!text) return reply ? 'The last reply has no block of code.' : 'There is no reply to copy yet.'
    const lines = count(text.split('\n').length, 'line')
    // Control codes are spelt out as on the screen, since the text may be pasted into a shell.
    return (await toClipboard(ui, printable(text)))
      ? `Copied ${lines}.`
      : `Sent ${lines} to the terminal's clipboard. Some terminals must first be set to allow that (OSC 52).`
  },
}

function lastCodeBlock(markdown: string): string | undefined {
  let code: string | undefined
  marked.walkTokens(Lexer.lex(markdown), (token) => void (token.type === 'code' && (code = token.text)))
  return code
}

/** False means that no program took the text, and the terminal was asked to, which gives no answer. */
async function toClipboard(ui: Ui, text: string): Promise<boolean> {
  const { env } = placesOf(ui.ctx)
  const programs = [
    process.platform === 'darwin' && !env.SSH_CONNECTION && 'pbcopy',
    env.WAYLAND_DISPLAY && 'wl-copy',
    env.DISPLAY && 'xclip -selection clipboard',
    env.DISPLAY && 'xsel --clipboard --input',
    env.TMUX && 'tmux load-buffer -w -',
  ]
  for (const argv of programs.flatMap((line) => (line ? [line.split(' ')] : []))) {
    const child = startChild(argv, { env, stdio: ['pipe', 'ignore', 'ignore'], timeout: TOOL_TIMEOUT_MS })
    child.stdin!.on('error', () => {}).end(text)
    if ((await new Promise((resolve) => child.on('exit', resolve).on('error', resolve))) === 0) return true
  }
  ui.signalTerminal(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`)
  return false
}
