import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import { HarnessError, tailOf, untilAborted } from '@dsh-keel/dsh-common'
import type { JobHooks, JobOutcome } from '@dsh-keel/dsh-jobs'
import { allowsNetwork, SANDBOX_MODES, type SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { shellBackend } from './shell-backend.ts'
import { Terminal } from './terminal.ts'
import type {
  Config,
  ReadResult,
  SendOperation,
  SendRequest,
  SpawnRequest,
  TerminalBackend,
  TerminalSignal,
  TerminalSnapshot,
  TerminalStatus,
} from './types.ts'

export type * from './types.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    terminals: TerminalService
  }
}

const READ_LINES = 200
/** Each ended terminal holds its scrollback, so the oldest are forgotten. */
const MAX_ENDED_TERMINALS = 8

interface Entry {
  readonly terminal: Terminal
  readonly description: Omit<TerminalSnapshot, 'status'>
  /** The policy that the terminal was opened under, and keeps. */
  readonly policy: SandboxPolicy | undefined
}

/** `ctx.terminals`: the pseudo-terminals of each agent. Only its owner reaches a terminal, which ends with that agent. */
export class TerminalService extends Service {
  static readonly Config: Schema<Partial<Config>, Config> = Schema.object({
    rows: Schema.natural().min(5).max(500).default(40),
    cols: Schema.natural().min(20).max(500).default(120),
    idleMs: Schema.natural().min(1).default(3000),
    timeoutMs: Schema.natural().min(1).default(60_000),
    maxTimeoutMs: Schema.natural().min(1).default(600_000),
    maxViewportChars: Schema.natural().min(100).default(20_000),
  })

  private readonly config: Config
  private readonly backends = new Map<string, TerminalBackend>()
  private readonly owners = new Map<Agent, Map<string, Entry>>()

  constructor(ctx: Context, config: Config) {
    super(ctx, 'terminals')
    this.config = config
    this.backends.set('shell', shellBackend(ctx))
    ctx.effect(() => () => Promise.all([...this.owners.keys()].map((owner) => this.release(owner))), 'terminals')
  }

  /** Adds a type of terminal, until the calling plugin ends or the result is called. */
  registerBackend(backend: TerminalBackend): () => void {
    const { type } = backend
    if (this.backends.has(type))
      throw new HarnessError(`There is already a type of terminal named "${type}".`, 'DUPLICATE_BACKEND')
    return this.ctx.effect(() => (this.backends.set(type, backend), () => void this.backends.delete(type)), type)
  }

  /** Starts a terminal as a job of its owner. A send with no text then waits for its first prompt. */
  async spawn(owner: Agent, request: SpawnRequest, signal?: AbortSignal): Promise<TerminalSnapshot> {
    const { type = 'shell', name, command } = request
    const backend = this.backends.get(type)
    if (!backend) {
      const message = `There is no type of terminal named "${type}". Use ${[...this.backends.keys()].join(' or ')}.`
      throw new HarnessError(message, 'NO_BACKEND')
    }
    const jobs = this.ctx.get('jobs')
    if (!jobs) throw new HarnessError('Terminals need the tool-jobs row, which is not loaded.', 'TERMINAL_UNAVAILABLE')
    signal?.throwIfAborted()

    const policy = this.policyOf(owner)
    const { rows, cols } = this.config
    const grants = this.ctx.get('keelGrants')
    let terminal!: Terminal
    const run = (): JobHooks => {
      terminal = new Terminal(
        this.config,
        async (closing) => backend.spawn({ ...request, owner, rows, cols, policy, signal: closing }),
        () => (policy && grants?.waitedMs(policy)) ?? 0,
      )
      return hooksOf(terminal)
    }
    const sessionId = jobs.start({ kind: 'terminal', label: name ?? command ?? type, owner, reportsItself: true, run })
    await untilAborted(terminal.started, signal).catch(async (error: unknown) => {
      await terminal.close()
      throw error
    })

    const entries = this.entriesOf(owner)
    const ended = [...entries].filter(([, each]) => each.terminal.status.kind === 'exited')
    for (const [id] of ended.slice(0, -MAX_ENDED_TERMINALS)) entries.delete(id)
    const entry = {
      terminal,
      policy,
      description: { sessionId, type, ...(name && { name }), ...(command && { command }) },
    }
    entries.set(sessionId, entry)
    return snapshotOf(entry)
  }

  /**
   * The command that a send amounts to, for whoever must judge it first: what it types, after what earlier sends left
   * unfinished, with corrections applied.
   * @throws what `startSend` would.
   */
  commandOf(owner: Agent, sessionId: string, request: SendRequest): string {
    return this.readyFor(owner, sessionId, request).commandOf(request)
  }

  /** Types, and waits until the program wants input, falls silent or ends. */
  startSend(owner: Agent, sessionId: string, request: SendRequest): SendOperation {
    const terminal = this.readyFor(owner, sessionId, request)
    const cancelled = new AbortController()
    const signal = AbortSignal.any([cancelled.signal, ...(request.signal ? [request.signal] : [])])
    return { done: terminal.send({ ...request, signal }), cancel: () => cancelled.abort() }
  }

  /** `count` lines of the scrollback, which end `offset` lines before its end. */
  read(owner: Agent, sessionId: string, range: { offset?: number; count?: number } = {}): ReadResult {
    const { offset = 0, count = READ_LINES } = range
    if (offset < 0 || count < 1)
      throw new HarnessError('offset must be 0 or more, and count must be 1 or more.', 'INVALID_ARGS')
    const lines = this.find(owner, sessionId).terminal.screen.lines()
    const lastLine = Math.max(0, lines.length - offset)
    const wanted = lines.slice(Math.max(0, lastLine - count), lastLine).join('\n')
    const end = tailOf(wanted, this.config.maxViewportChars)
    const text = end === wanted ? end : end.slice(end.indexOf('\n') + 1)
    return { text, totalLines: lines.length, firstLine: lastLine - text.split('\n').length + 1, lastLine }
  }

  /** Signals the program in the foreground, and resolves to its process group. */
  async signal(owner: Agent, sessionId: string, signal: TerminalSignal): Promise<number> {
    return this.find(owner, sessionId).terminal.signal(signal)
  }

  /** Ends the terminal and all that it started, and forgets it. */
  async kill(owner: Agent, sessionId: string): Promise<void> {
    await this.find(owner, sessionId).terminal.close()
    this.owners.get(owner)?.delete(sessionId)
  }

  list(owner: Agent): TerminalSnapshot[] {
    return [...(this.owners.get(owner)?.values() ?? [])].map(snapshotOf)
  }

  private readyFor(owner: Agent, sessionId: string, { text, submit = true }: SendRequest): Terminal {
    const { terminal, policy } = this.find(owner, sessionId)
    if (terminal.isBusy) {
      const message = `${sessionId} is still waiting on an earlier send. Wait for that job, or use terminal_signal.`
      throw new HarnessError(message, 'TERMINAL_BUSY')
    }
    if (!text && !submit) return terminal
    if (terminal.status.kind === 'exited') {
      const message = `Nothing was typed, since the program in ${sessionId} has ended. terminal_read has its output.`
      throw new HarnessError(message, 'TERMINAL_EXITED')
    }
    const current = this.policyOf(owner)
    if (policy && (!current || allowsMore(policy, current))) {
      const message = `Nothing was typed, since ${sessionId} was opened with more access than the session has now. Open a new terminal.`
      throw new HarnessError(message, 'TERMINAL_POLICY_CHANGED')
    }
    return terminal
  }

  private policyOf({ session }: Agent): SandboxPolicy | undefined {
    return this.ctx.get('sandboxPolicy')?.resolve({ session })
  }

  private find(owner: Agent, sessionId: string): Entry {
    const entry = this.owners.get(owner)?.get(sessionId)
    if (entry) return entry
    const message = `There is no terminal "${sessionId}". Terminals do not outlive the process that opened them; terminal_list shows yours.`
    throw new HarnessError(message, 'UNKNOWN_TERMINAL')
  }

  private entriesOf(owner: Agent): Map<string, Entry> {
    if (!this.owners.has(owner)) {
      this.owners.set(owner, new Map())
      owner.ctx.effect(() => () => this.release(owner), 'terminals')
    }
    return this.owners.get(owner)!
  }

  private async release(owner: Agent): Promise<void> {
    const entries = [...(this.owners.get(owner)?.values() ?? [])]
    this.owners.delete(owner)
    await Promise.all(entries.map(({ terminal }) => terminal.close()))
  }
}

export default TerminalService

function snapshotOf({ description, terminal }: Entry): TerminalSnapshot {
  return { ...description, status: terminal.status }
}

function hooksOf(terminal: Terminal): JobHooks {
  return {
    done: terminal.started.then(() => terminal.ended).then(() => outcomeOf(terminal.status)),
    cancel: () => void terminal.close(),
    readOutput: () => terminal.takeUnread(),
    peek: () => terminal.screen.glance(),
  }
}

function outcomeOf(status: TerminalStatus): JobOutcome {
  if (status.kind === 'running' || status.exitCode === null) return { status: 'killed' }
  return { status: 'completed', detail: `exit code: ${status.exitCode}` }
}

/** A running program keeps its sandbox, so typing into it would get round a switch to plan mode or `read-only`. */
function allowsMore(before: SandboxPolicy, now: SandboxPolicy): boolean {
  if (now.mode === 'danger-full-access') return false
  const hasOthers = (list: readonly string[] = [], known: readonly string[] = []): boolean =>
    list.some((item) => !known.includes(item))
  return (
    SANDBOX_MODES.indexOf(before.mode) > SANDBOX_MODES.indexOf(now.mode) ||
    (allowsNetwork(before) && !allowsNetwork(now)) ||
    hasOthers(before.writableRoots, now.writableRoots) ||
    hasOthers(before.allowEnv, now.allowEnv) ||
    hasOthers(now.hiddenPaths, before.hiddenPaths) ||
    hasOthers(now.readOnlyPaths, before.readOnlyPaths)
  )
}
