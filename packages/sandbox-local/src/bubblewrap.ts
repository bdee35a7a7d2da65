import { dirname } from 'node:path'
import {
  allowsNetwork,
  SANDBOX_GUARANTEES,
  type RunnerFailureRule,
  type SandboxGuarantee,
  type SandboxLayout,
  type SandboxPolicy,
} from '@dsh-keel/dsh-sandbox'
import { shellQuote } from '@dsh-keel/dsh-sandbox/shell'
import {
  FILE_CAPABILITIES,
  isRoot,
  NO_OP,
  runProbe,
  trustedProgram,
  type Backend,
  type ProbeContext,
} from './backend.ts'
import { mountArgs } from './mounts.ts'
import { SessionNamespaces, type NamespaceTools } from './namespaces.ts'
import { seccompFilterFile } from './seccomp.ts'
import { StandIns } from './stand-ins.ts'

interface Variant {
  readonly userNamespace: boolean
  /** Whether commands join their session's namespaces. Otherwise each gets its own, which end with it. */
  readonly shared: boolean
}

/** Opens the strongest arrangement that works here. */
export function openBubblewrap(probe: ProbeContext): Backend {
  // Root does better without a user namespace, in which it could not touch other users' files.
  const userNamespaces = isRoot() ? [false, true] : [true]
  let failure: unknown
  for (const shared of [true, false]) {
    for (const userNamespace of userNamespaces) {
      let backend: Bubblewrap | undefined
      try {
        backend = new Bubblewrap({ userNamespace, shared }, probe)
        // The probe leaves the workspace out: what it holds must never be able to select a weaker back end.
        const layout = { ...probe.layout, writable: [probe.layout.tempDir], readOnly: [], links: new Map() }
        runProbe(backend.commandLine(NO_OP, probe.policy, layout, false), probe.timeoutMs)
        return backend
      } catch (error) {
        backend?.dispose()
        failure = error
      }
    }
  }
  throw failure
}

class Bubblewrap implements Backend {
  readonly name = 'bubblewrap'
  readonly enforces: readonly SandboxGuarantee[]
  readonly programs: readonly string[]
  readonly denialSignatures = ['read-only file system', 'permission denied', 'device or resource busy']
  readonly runnerFailureRules: readonly RunnerFailureRule[] = [
    { allowedExitCodes: [1], fatalSignatures: ['bwrap: ', 'nsenter: '] },
  ]

  readonly #bwrap: string
  readonly #userNamespace: boolean
  readonly #tools: NamespaceTools | undefined
  readonly #sessions = new Map<string | undefined, SessionNamespaces>()
  readonly #standIns = new StandIns()
  #running = 0

  constructor({ userNamespace, shared }: Variant, { layout, timeoutMs }: ProbeContext) {
    const bwrap = trustedProgram('bwrap', layout)
    this.#bwrap = bwrap
    this.#userNamespace = userNamespace
    this.#tools = shared
      ? {
          bwrap,
          nsenter: trustedProgram('nsenter', layout),
          bash: trustedProgram('bash', layout),
          userNamespace,
          timeoutMs,
        }
      : undefined
    this.programs = [bwrap, ...(this.#tools ? [this.#tools.nsenter, this.#tools.bash] : [])]
    this.enforces = (Object.keys(SANDBOX_GUARANTEES) as SandboxGuarantee[]).filter(
      (name) => shared || name !== 'session-loopback',
    )
  }

  wrap(command: readonly string[], policy: SandboxPolicy, layout: SandboxLayout): ReturnType<Backend['wrap']> {
    this.#standIns.restore()
    this.#standIns.prepare(layout)
    const argv = this.commandLine(command, policy, layout, true)
    this.#running++
    let finished = false
    const finish = (): string[] => {
      if (!finished) this.#running--
      finished = true
      return this.#tidy()
    }
    return { argv, finish }
  }

  commandLine(
    command: readonly string[],
    policy: SandboxPolicy,
    layout: SandboxLayout,
    coverSockets: boolean,
  ): string[] {
    const network = allowsNetwork(policy)
    const launcher = [...(this.#namespaces(policy.sessionId)?.enter(policy.mode, network) ?? []), this.#bwrap]
    const capabilities = isRoot() ? FILE_CAPABILITIES.flatMap((name) => ['--cap-add', `CAP_${name.toUpperCase()}`]) : []
    // A shell does two things that an argument list cannot: it names the working folder, which entering a mount
    // namespace forgets, and it opens the filter.
    const filterFile = seccompFilterFile(dirname(layout.tempDir))
    const filter = filterFile ? ` --seccomp 9 9<${shellQuote(filterFile)}` : ''
    const script = `cd -P . && exec ${launcher.map(shellQuote).join(' ')} --chdir "$PWD"${filter} "$@"`
    const options = [
      '--new-session',
      '--unshare-ipc',
      '--cap-drop',
      'ALL',
      ...capabilities,
      // The shared process list also holds the launchers, which are not confined. A user namespace keeps a command
      // out of them. Without one it gets a list of its own, nested in the session's so that it still ends with it.
      ...(this.#userNamespace ? ['--unshare-user'] : []),
      ...(this.#userNamespace && this.#tools ? [] : ['--unshare-pid']),
      ...(this.#tools ? [] : ['--die-with-parent', ...(network ? [] : ['--unshare-net'])]),
      ...mountArgs(layout, coverSockets && !network),
    ]
    return ['/bin/sh', '-c', script, 'bwrap', ...options, '--', ...command]
  }

  release(sessionId: string): void {
    this.#sessions.get(sessionId)?.stop()
    if (this.#sessions.delete(sessionId)) this.#tidy()
  }

  dispose(): void {
    for (const namespaces of this.#sessions.values()) namespaces.stop()
    this.#sessions.clear()
    this.#running = 0
    this.#tidy()
  }

  #namespaces(sessionId: string | undefined): SessionNamespaces | undefined {
    if (this.#tools && !this.#sessions.has(sessionId)) this.#sessions.set(sessionId, new SessionNamespaces(this.#tools))
    return this.#sessions.get(sessionId)
  }

  #tidy(): string[] {
    // Asked first: a process that ends after the check below could otherwise get in a last change.
    const idle = this.#running === 0 && ![...this.#sessions.values()].some((namespaces) => namespaces.busy)
    const restored = this.#standIns.restore()
    if (idle) this.#standIns.clear()
    return restored
  }
}
