import { errorCode, errorMessage, HarnessError, randomUUID } from '@dsh-keel/dsh-common'
import { closePipe, PipeSupply, readPipe, type Sink } from './pipes.ts'
import { killTree, MARK_VARIABLE, signal } from './process-tree.ts'
import { Standby, type Started } from './standby.ts'
import { Watchdog } from './watchdog.ts'

const ABANDON_MS = 1000

export interface Launch {
  readonly argv: readonly string[]
  readonly cwd: string
  readonly env: Record<string, string>
  readonly stdin: 'ignore' | 'inherit' | { readonly text: string }
  readonly sessionId: string | undefined
  readonly tempDir: string
  /** Whether the sandbox has its own process namespace, so that the kernel ends what is left when we go. */
  readonly isolated: boolean
  readonly onStdout: Sink
  readonly onStderr: Sink
}

export interface Exit {
  readonly exitCode: number | null
  readonly signal: NodeJS.Signals | null
}

export interface Child {
  /** Settles when the first process has exited and its output is in. After `kill`, also when the rest have gone. */
  readonly exited: Promise<Exit>
  kill(): void
}

interface Family {
  readonly mark: string
  readonly pipes: PipeSupply
  readonly running: Set<Child>
  /** Groups of commands outside a process namespace that may still have members. */
  readonly groups: Set<number>
  /** Whether any command ran outside a process namespace. */
  exposed: boolean
  standby?: Standby
}

/** Starts processes, and sees that none outlives its session or this process. */
export class Supervisor {
  readonly #mark = `${randomUUID()}/`
  readonly #watchdog = new Watchdog(this.#mark)
  readonly #families = new Map<string | undefined, Family>()
  #serial = 0
  #disposed = false

  spawn(launch: Launch): Child {
    if (this.#disposed) throw startFailure('the shell plugin has been unloaded.')
    const { isolated } = launch
    const family = this.#family(launch.sessionId)
    const mark = `${family.mark}${this.#serial++}/`
    const { child, stdout, stderr } = start(family, launch, { ...launch.env, [MARK_VARIABLE]: mark })
    const drains = [readPipe(stdout, launch.onStdout), readPipe(stderr, launch.onStderr)]
    const groups = child.pid === undefined ? [] : [child.pid]
    if (!isolated) this.#watch(family, groups)

    let killing: Promise<void> | undefined
    let abandon: () => void
    const exit = new Promise<Exit>((resolve, reject) => {
      child.once('exit', (exitCode, signal) => resolve({ exitCode, signal }))
      child.once('error', (error) => reject(startFailure(error)))
      abandon = () => resolve({ exitCode: null, signal: 'SIGKILL' })
    })
    const handle: Child = {
      exited: exit.finally(async () => {
        await killing
        for (const drain of drains) drain()
        family.running.delete(handle)
        if (!isolated) this.#watch(family, [])
      }),
      kill() {
        // A process stuck in the kernel survives even SIGKILL, and must not hold up the caller.
        killing ??= killTree({ mark, groups, isolated }).finally(() => void setTimeout(abandon, ABANDON_MS).unref())
      },
    }
    family.running.add(handle)
    if (canUseStandby(launch)) prepareStandby(family, launch.tempDir)
    return handle
  }

  /** Ends a session's commands and whatever they left running. */
  async endSession(sessionId: string | undefined): Promise<void> {
    const family = this.#families.get(sessionId)
    if (!family) return
    this.#families.delete(sessionId)
    family.standby?.discard()
    family.pipes.close()
    const running = [...family.running]
    for (const child of running) child.kill()
    const leftovers = family.exposed && killTree({ mark: family.mark, groups: liveGroups(family), isolated: false })
    await Promise.allSettled([leftovers, ...running.map((child) => child.exited)])
  }

  async dispose(): Promise<void> {
    this.#disposed = true
    await Promise.all([...this.#families.keys()].map((sessionId) => this.endSession(sessionId)))
    this.#watchdog.stop()
  }

  #family(sessionId: string | undefined): Family {
    const family = this.#families.get(sessionId) ?? {
      mark: `${this.#mark}${this.#serial++}/`,
      pipes: new PipeSupply(),
      running: new Set(),
      groups: new Set(),
      exposed: false,
    }
    this.#families.set(sessionId, family)
    return family
  }

  #watch(family: Family, started: readonly number[]): void {
    family.exposed = true
    for (const group of started) family.groups.add(group)
    if (!this.#disposed) this.#watchdog.watch([...this.#families.values()].flatMap(liveGroups))
  }
}

function canUseStandby({ isolated, stdin }: Launch): boolean {
  return isolated && stdin === 'ignore'
}

function start(family: Family, launch: Launch, env: Record<string, string>): Started {
  const { argv, cwd, stdin } = launch
  if (family.standby && canUseStandby(launch)) {
    const started = family.standby.become(argv, cwd, env)
    family.standby = undefined
    if (started) return started
  }
  const { spawn } = process.getBuiltinModule('node:child_process')
  const [stdout, stderr] = [family.pipes.take(launch.tempDir), family.pipes.take(launch.tempDir)]
  try {
    const child = spawn(argv[0] ?? '', argv.slice(1), {
      cwd,
      env,
      // A terminal session of its own: no command can type into ours, or be hit by our Ctrl-C.
      detached: true,
      stdio: [typeof stdin === 'string' ? stdin : 'pipe', stdout.writeFd, stderr.writeFd],
    })
    // A command need not read its input.
    if (typeof stdin !== 'string') child.stdin?.on('error', () => {}).end(stdin.text)
    return { child, stdout, stderr }
  } catch (error) {
    closePipe(stdout)
    closePipe(stderr)
    throw startFailure(error)
  }
}

function prepareStandby(family: Family, tempDir: string): void {
  try {
    family.standby = new Standby(family.pipes.take(tempDir), family.pipes.take(tempDir))
  } catch {
    // The next command is started directly, and reports whatever is wrong.
  }
}

/** Forgets the groups that have emptied, since their numbers will be given to strangers. */
function liveGroups({ groups }: Family): number[] {
  for (const group of groups) if (!signal(-group, 0)) groups.delete(group)
  return [...groups]
}

function startFailure(cause: unknown): HarnessError {
  const reason =
    errorCode(cause) === 'E2BIG' ? 'it is too long. Write it to a file, and run that.' : errorMessage(cause)
  return new HarnessError(`The command could not be started: ${reason}`, 'SHELL_START_FAILED', { cause })
}
