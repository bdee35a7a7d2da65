import type { ChildProcess } from 'node:child_process'
import type { Socket } from 'node:net'
import { shellQuote } from '@dsh-keel/dsh-sandbox/shell'
import { closePipe, type Pipe } from './pipes.ts'

/** Longer ones are started directly, so that the system's limit on a command line is reported as usual. */
const MAX_SCRIPT_CHARS = 16_000
const VARIABLE_NAME = /^[A-Za-z_]\w*$/

export interface Started {
  readonly child: ChildProcess
  readonly stdout: Pipe
  readonly stderr: Pipe
}

/**
 * An idle shell that will turn into the next command's launcher. Forking Node takes a sixth of a short
 * command's time, and this does it while the command before is still running. It ends when its stdin does.
 */
export class Standby {
  readonly #started: Started

  constructor(stdout: Pipe, stderr: Pipe) {
    const { spawn } = process.getBuiltinModule('node:child_process')
    const stdio = ['pipe' as const, stdout.writeFd, stderr.writeFd]
    const child = spawn('/bin/sh', ['-s'], { cwd: '/', env: {}, detached: true, stdio })
    child.on('error', () => {}).unref()
    ;(child.stdin as Socket | null)?.on('error', () => {}).unref()
    this.#started = { child, stdout, stderr }
  }

  /** Replaces the shell with `argv`, which gets no stdin. Undefined if it cannot: then the standby is discarded. */
  become(argv: readonly string[], cwd: string, env: Record<string, string>): Started | undefined {
    const { child } = this.#started
    const variables = Object.entries(env).map(([name, value]) => shellQuote(`${name}=${value}`))
    // The braces keep the shell from running anything until it has read everything.
    const script = `{ cd -P -- ${shellQuote(cwd)} && export ${variables.join(' ')} && exec ${argv.map(shellQuote).join(' ')} </dev/null; exit; }\n`
    const isAlive = child.pid !== undefined && child.exitCode === null && child.signalCode === null
    const fits =
      script.length <= MAX_SCRIPT_CHARS &&
      !script.includes('\0') &&
      Object.keys(env).every((name) => VARIABLE_NAME.test(name))
    if (!isAlive || !fits) return void this.discard()
    child.ref()
    child.stdin?.end(script)
    return this.#started
  }

  discard(): void {
    const { child, stdout, stderr } = this.#started
    child.stdin?.destroy()
    closePipe(stdout)
    closePipe(stderr)
  }
}
