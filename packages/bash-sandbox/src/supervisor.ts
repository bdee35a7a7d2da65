import type { Readable, Writable } from 'node:stream'
import type { ProcessExit as Exit, SandboxEntry } from '@dsh-keel/dsh-sandbox'
import { errorCode, errorMessage, HarnessError, randomUUID } from '@dsh-keel/dsh-common'
import {
  killTree,
  MARK_VARIABLE,
  signal,
  startChild,
  Watchdog,
  type ChildProcess,
  type ProcessTree,
} from '@dsh-keel/dsh-subprocess/process'
import { closePipe, PipeSupply, readPipe, readStream, type Sink } from './pipes.ts'

const ABANDON_MS = 1000

export interface Launch {
  readonly argv: readonly string[]
  readonly cwd: string
  readonly env: Record<string, string>
  readonly stdin: 'ignore' | 'inherit' | { readonly text: string } | Readable
  readonly sessionId: string | undefined
  readonly tempDir: string
  /** Whether the sandbox has its own process namespace, so that the kernel ends what is left when we go. */
  readonly isolated: boolean
  readonly onStdout: Sink
  readonly onStderr: Sink
}

export interface Child {
  /** Settles when the first process has exited and its output is in. After `kill`, also when the rest have gone. */
  readonly exited: Promise<Exit>
  /** If the process has ended but we were too busy to notice, `exited` settles before this resolves. */
  catchUp(): Promise<void>
  kill(): void
}

/** The commands of one session, and what is needed to find the processes that they left running. */
interface SessionCommands {
  readonly mark: string
  readonly pipes: PipeSupply
  readonly running: Set<Child>
  /** Groups of commands outside a process namespace that may still have members. */
  readonly groups: Set<number>
  /** Whether any command ran outside a process namespace. */
  exposed: boolean
  /** The tags of the commands that did. */
  readonly tags: Set<number>
}

/** Starts processes, and sees that none outlives its session or this process. */
export class Supervisor {
  readonly #mark = `${randomUUID()}/`
  readonly #watchdog = new Watchdog(this.#mark)
  readonly #sessions = new Map<string | undefined, SessionCommands>()
  #serial = 0
  #disposed = false

  /** Starts a process of our own. */
  spawn(launch: Launch): Child {
    const { commands, mark, env } = this.#begin(launch)
    const { argv, cwd, stdin } = launch
    const [stdout, stderr] = [commands.pipes.take(launch.tempDir), commands.pipes.take(launch.tempDir)]
    let child: ChildProcess
    try {
      const stdio = [typeof stdin === 'string' ? stdin : ('pipe' as const), stdout.writeFd, stderr.writeFd]
      // A terminal session of its own: no command can type into ours, or be hit by our Ctrl-C.
      child = startChild(argv, { cwd, env, detached: true, stdio })
    } catch (error) {
      closePipe(stdout)
      closePipe(stderr)
      throw startFailure(error)
    }
    if (child.stdin) feed(child.stdin, stdin)
    const exit = new Promise<Exit>((resolve, reject) => {
      child.once('exit', (exitCode, signal) => resolve({ exitCode, signal }))
      child.once('error', (error) => reject(startFailure(error)))
    })
    const tree = { mark, groups: child.pid === undefined ? [] : [child.pid], isolated: launch.isolated }
    const drains = [readPipe(stdout, launch.onStdout), readPipe(stderr, launch.onStderr)]
    return this.#follow(commands, launch, tree, { exit, catchUp: () => new Promise(setImmediate) }, drains)
  }

  /** Has the session's sandbox start the process. If this or `exited` rejects, the program has not run. */
  async spawnInside(
    launch: Launch,
    start: NonNullable<SandboxEntry['spawn']>,
    ports: readonly number[],
  ): Promise<Child> {
    const { commands, mark, env } = this.#begin(launch)
    const { argv, cwd, stdin } = launch
    const onTag = (tag: number): void => {
      if (launch.isolated || this.#disposed) return
      commands.tags.add(tag)
      this.#watchdog.addTag(tag)
    }
    const started = await start({ argv, cwd, env, ports, hasStdin: stdin !== 'ignore', onTag })
    feed(started.stdin, stdin)
    const groups = started.pid === undefined ? [] : [started.pid]
    const tree = { mark, groups, tags: new Set([started.tag]), isolated: false }
    const drains = [readStream(started.stdout, launch.onStdout), readStream(started.stderr, launch.onStderr)]
    const exit = started.exited.then(({ lost, ...status }) => {
      if (lost) child.kill()
      return status
    })
    const ending = { exit, catchUp: () => started.catchUp() }
    const child = this.#follow(commands, launch, tree, ending, [...drains, () => started.stdin.destroy()])
    // The session may have ended while the process was being started.
    if (this.#sessions.get(launch.sessionId) !== commands) child.kill()
    return child
  }

  #begin(launch: Launch): { commands: SessionCommands; mark: string; env: Record<string, string> } {
    if (this.#disposed) throw startFailure('the shell plugin has been unloaded.')
    const commands = this.#commandsOf(launch.sessionId)
    const mark = `${commands.mark}${this.#serial++}/`
    // The watchdog must be there before the command is, since this process can be killed in between.
    if (!launch.isolated) this.#watch(commands, [])
    return { commands, mark, env: { ...launch.env, [MARK_VARIABLE]: mark } }
  }

  /** @param drains Called once the process has exited, to deliver what is left of its output. */
  #follow(
    commands: SessionCommands,
    { isolated }: Launch,
    tree: ProcessTree,
    { exit, catchUp }: { exit: Promise<Exit>; catchUp: Child['catchUp'] },
    drains: (() => void)[],
  ): Child {
    if (!isolated) this.#watch(commands, tree.groups)
    let killing: Promise<void> | undefined
    let abandon: () => void
    const abandoned = new Promise<Exit>((resolve) => (abandon = () => resolve({ exitCode: null, signal: 'SIGKILL' })))
    const handle: Child = {
      exited: Promise.race([exit, abandoned]).finally(async () => {
        await killing
        for (const drain of drains) drain()
        commands.running.delete(handle)
        if (!isolated) this.#watch(commands, [])
      }),
      catchUp,
      kill() {
        // A process stuck in the kernel survives even SIGKILL, and must not hold up the caller.
        killing ??= killTree(tree).finally(() => void setTimeout(abandon, ABANDON_MS).unref())
      },
    }
    commands.running.add(handle)
    return handle
  }

  /** Ends a session's commands and whatever they left running. */
  async endSession(sessionId: string | undefined): Promise<void> {
    const commands = this.#sessions.get(sessionId)
    if (!commands) return
    this.#sessions.delete(sessionId)
    commands.pipes.close()
    const running = [...commands.running]
    for (const child of running) child.kill()
    const leftovers =
      commands.exposed &&
      killTree({ mark: commands.mark, groups: liveGroups(commands), tags: commands.tags, isolated: false })
    await Promise.allSettled([leftovers, ...running.map((child) => child.exited)])
  }

  async dispose(): Promise<void> {
    this.#disposed = true
    await Promise.all([...this.#sessions.keys()].map((sessionId) => this.endSession(sessionId)))
    this.#watchdog.stop()
  }

  #commandsOf(sessionId: string | undefined): SessionCommands {
    const commands = this.#sessions.get(sessionId) ?? {
      mark: `${this.#mark}${this.#serial++}/`,
      pipes: new PipeSupply(),
      running: new Set(),
      groups: new Set(),
      exposed: false,
      tags: new Set(),
    }
    this.#sessions.set(sessionId, commands)
    return commands
  }

  #watch(commands: SessionCommands, started: readonly number[]): void {
    commands.exposed = true
    for (const group of started) commands.groups.add(group)
    if (!this.#disposed) this.#watchdog.watch([...this.#sessions.values()].flatMap(liveGroups))
  }
}

function feed(input: Writable, stdin: Launch['stdin']): void {
  // A command need not read its input.
  input.on('error', () => {})
  if (typeof stdin === 'string') return
  if ('text' in stdin) input.end(stdin.text)
  else stdin.pipe(input)
}

/** Forgets the groups that have emptied, since their numbers will be given to strangers. */
function liveGroups({ groups }: SessionCommands): number[] {
  for (const group of groups) if (!signal(-group, 0)) groups.delete(group)
  return [...groups]
}

function startFailure(cause: unknown): HarnessError {
  const reason =
    errorCode(cause) === 'E2BIG' ? 'it is too long. Write it to a file, and run that.' : errorMessage(cause)
  return new HarnessError(`The command could not be started: ${reason}`, 'SHELL_START_FAILED', { cause })
}
