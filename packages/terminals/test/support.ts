import * as terminals from '@dsh-keel/dsh-terminals'
import * as toolTerminal from '@dsh-keel/dsh-terminals/tools'
import { start as startCoding } from '../../tool-fs/test/support.ts'

/** An agent with the stock tools and terminals in the real sandbox. Silence ends no wait, so no test depends on timing. */
export async function start({ config = {}, plugins = [], ...options } = {}) {
  const app = await startCoding({
    ...options,
    plugins: [[terminals, { idleMs: 60_000, ...config }], toolTerminal, ...plugins],
  })
  return {
    ...app,
    open: async (command, more) => (await app.ask('terminal_open', { command, ...more })).text,
    send: async (text, more) => (await app.ask('terminal_send', { sessionId: 'terminal-1', text, ...more })).text,
  }
}

export const WAITING = '[terminal-1 is waiting for input]'
