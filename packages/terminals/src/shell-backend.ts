import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { HarnessError, placesOf } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import type { PipedProgram } from '@dsh-keel/dsh-sandbox/shell'
import { openTerminal } from '@dsh-keel/dsh-subprocess/terminal'
import type { TerminalBackend } from './types.ts'

/** With no line editing, history or completion, the command that runs is the one that was typed and judged. */
const SHELL = ['bash', '--norc', '--noprofile', '--noediting', '+H', '+o', 'history', '-i']

/** `bash` calls get values for these that keep programs from asking. Here somebody answers. */
const ENVIRONMENT = {
  TERM: 'xterm-256color',
  PS1: '$ ',
  PS2: '> ',
  HISTFILE: '/dev/null',
  GIT_EDITOR: undefined,
  GIT_TERMINAL_PROMPT: undefined,
}

/** Bash, or one command, in the same sandbox as the session's other commands. */
export function shellBackend(ctx: Context): TerminalBackend {
  return {
    type: 'shell',
    async spawn({ owner, command, cwd = '.', rows, cols, policy: sandboxPolicy, call, signal }) {
      const shell = ctx.get('shell')
      if (!shell?.spawn) {
        const message = 'Terminals need the stock "bash" row, or another shell provider that has spawn().'
        throw new HarnessError(message, 'TERMINAL_UNAVAILABLE')
      }
      const places = placesOf(ctx)
      const workdir = resolve(owner.session.header.cwd ?? places.cwd, expandTilde(cwd, places.userHome))
      const argv = command === undefined ? SHELL : ['bash', '--norc', '-c', '--', command]
      let refusals: readonly string[] = []
      const start = (relay: string[], env: Record<string, string>): PipedProgram => {
        const program = shell.spawn!({ argv: relay, env, workdir, sandboxPolicy, call, signal })
        program.done.then(({ sandbox }) => (refusals = sandbox.refusals ?? [])).catch(() => {})
        return program
      }
      return { ...(await openTerminal({ argv, rows, cols, env: ENVIRONMENT }, start)), refusals: () => refusals }
    },
  }
}
