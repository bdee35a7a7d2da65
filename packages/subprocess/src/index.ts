import { resolve } from 'node:path'
import { Service, type Context } from '@deepseek-ai/cordis'
import { HarnessError, placesOf, randomUUID } from '@dsh-keel/dsh-common'
import { findExecutable } from './executable.ts'
import { killTree } from './process-tree.ts'
import { spawnProcess } from './spawn.ts'
import type { Environment, SpawnSpec, SubprocessHandle, TerminalHandle, TerminalSpec } from './types.ts'
import { Watchdog } from './watchdog.ts'

export type * from './types.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    subprocess: SubprocessRuntime
  }
}

export const SENSITIVE_ENV_PATTERN: RegExp = /KEY|PASSWORD|SECRET|TOKEN/i
export const DSH_ENV_PREFIX = 'DSH_'

/** An environment without Keel's own settings, and without the variables whose names suggest a secret. */
// Uses the process: plugins call this with no argument.
export function scrubbedParentEnv(env: Environment = process.env): Record<string, string> {
  const isKept = (name: string): boolean =>
    !SENSITIVE_ENV_PATTERN.test(name) && !name.toUpperCase().startsWith(DSH_ENV_PREFIX)
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value !== undefined && isKept(name) ? [[name, value]] : [])),
  )
}

/** `ctx.subprocess`: starts programs outside the sandbox, and sees that none outlives the host. */
export class SubprocessRuntime extends Service {
  private readonly running = new Set<SubprocessHandle>()
  /** Set by the first process. `mark` is the start of the mark of each. */
  private readonly state: { started?: { mark: string; watchdog: Watchdog }; disposed?: true } = {}

  constructor(ctx: Context) {
    super(ctx, 'subprocess')
    ctx.effect(() => () => this.endAll(), 'subprocesses')
  }

  /** `spec.env` is set on top of the host's scrubbed environment. An undefined value removes a variable. */
  spawn(spec: SpawnSpec): SubprocessHandle {
    if (this.state.disposed) throw new HarnessError('The subprocess plugin has been unloaded.', 'SUBPROCESS_DISPOSED')
    if (!this.state.started) {
      const mark = `${randomUUID()}/`
      this.state.started = { mark, watchdog: new Watchdog(mark) }
    }
    const { mark, watchdog } = this.state.started
    const { cwd, env } = placesOf(this.ctx)
    const full = { ...spec, cwd: resolve(cwd, spec.cwd ?? '.'), env: { ...scrubbedParentEnv(env), ...spec.env } }
    const handle = spawnProcess(full, `${mark}${randomUUID()}/`)
    const watch = (): void => {
      if (!this.state.disposed) watchdog.watch([...this.running].map(({ pid }) => pid).filter((pid) => pid > 0))
    }
    const forget = (): void => (this.running.delete(handle), watch())
    this.running.add(handle)
    watch()
    handle.done.then(forget, forget)
    return handle
  }

  /** @throws HarnessError `EXECUTABLE_NOT_FOUND` */
  async resolveExecutable(command: string, env?: Environment, signal?: AbortSignal): Promise<string> {
    signal?.throwIfAborted()
    const path = findExecutable(command, env?.PATH ?? placesOf(this.ctx).env.PATH)
    if (path) return path
    const message = `"${command}" is neither a program on the PATH nor the absolute path of one.`
    throw new HarnessError(message, 'EXECUTABLE_NOT_FOUND')
  }

  /** Starts a program in a pseudo-terminal. */
  async spawnTerminal(spec: TerminalSpec): Promise<TerminalHandle> {
    const { openTerminal } = await import('./terminal.ts')
    return openTerminal(spec, (argv, env) => {
      const stdio = { stdin: 'pipe', stdout: 'pipe', stderr: 'pipe' } as const
      const { stdin, stdout, stderr, done, terminate } = this.spawn({ ...spec, argv, env, stdio })
      return { stdin: stdin!, stdout: stdout!, stderr: stderr!, done, kill: terminate }
    })
  }

  private async endAll(): Promise<void> {
    this.state.disposed = true
    if (!this.state.started) return
    const running = [...this.running]
    for (const handle of running) handle.terminate()
    await Promise.all(running.map((handle) => handle.waitForExit(AbortSignal.timeout(10_000))))
    // Programs that have exited may have left others behind.
    await killTree({ mark: this.state.started.mark, groups: [], isolated: false })
    this.state.started.watchdog.stop()
  }
}

export default SubprocessRuntime
