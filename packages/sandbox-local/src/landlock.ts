import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { errorMessage } from '@dsh-keel/dsh-common'
import { allowsNetwork, type SandboxLayout, type SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { covers, entriesOf, exists, realPath } from '@dsh-keel/dsh-sandbox/paths'
import {
  findLauncher,
  isWritable,
  runProbe,
  type Backend,
  type BackendSession,
  type Confinement,
  type ProbeContext,
} from './backend.ts'
import { openLandlockRun } from './landlock-run.ts'
import { newTag, type LauncherFeatures, type LauncherScript, type Plan } from './launcher-script.ts'
import { Launcher } from './launcher.ts'

/** Ordinary programs write to these: terminals for their children, shared memory for their locks. */
const DEVICES = ['/dev/null', '/dev/zero', '/dev/full', '/dev/tty', '/dev/ptmx', '/dev/pts', '/dev/shm']

/** Landlock for files and seccomp for sockets. Neither needs a namespace or a privilege. */
export function openLandlock(probe: ProbeContext): Backend {
  let script: LauncherScript
  let features: LauncherFeatures
  try {
    script = findLauncher(probe)
    features = JSON.parse(runProbe(script.commandLine(script.probePlan), probe.timeoutMs))
  } catch (error) {
    return { ...openLandlockRun(probe, fileRules), shortcoming: errorMessage(error) }
  }
  if (features.landlockAbi < 1) throw new Error('this kernel has no Landlock, or a container refuses it')
  return {
    name: 'landlock',
    enforces: [
      ...(['writes', 'credentials', 'private-temp', 'caches', 'network', 'unix-sockets'] as const),
      ...(features.supervised ? (['allowed-hosts'] as const) : []),
    ],
    programs: [script.perl],
    mounts: false,
    denialSignatures: ['permission denied'],
    runnerFailureRules: [{ allowedExitCodes: [125], fatalSignatures: ['dsh-launcher: '] }],
    session: (tempDir) => new LandlockSession(script, features, probe, tempDir),
  }
}

/** One launcher serves every layout, since each command enters its own Landlock rules as it starts. */
class LandlockSession implements BackendSession {
  readonly #script: LauncherScript
  readonly #features: LauncherFeatures
  readonly #timeoutMs: number
  readonly #tempDir: string
  readonly #permits: string
  /** By whether the network is open. */
  readonly #launchers = new Map<boolean, Launcher>()

  constructor(script: LauncherScript, features: LauncherFeatures, probe: ProbeContext, tempDir: string) {
    this.#script = script
    this.#features = features
    this.#timeoutMs = probe.timeoutMs
    this.#tempDir = tempDir
    this.#permits = probe.runFolder.newPath()
    writeFileSync(this.#permits, '')
  }

  enter(policy: SandboxPolicy, layout: SandboxLayout): Confinement {
    const network = allowsNetwork(policy)
    const rulesFor = (tag: number, ports: readonly number[]): FileRules => {
      if (ports.length > 0) appendFileSync(this.#permits, ports.map((port) => `port ${tag} ${port}\n`).join(''))
      return fileRules(layout)
    }
    return {
      spawn: this.#features.tags
        ? async (request) => this.#launcher(network).spawn(request, (tag) => rulesFor(tag, request.ports))
        : undefined,
      commandLine: (argv, ports) => {
        const tag = newTag()
        return [...this.#script.commandLine({ ...this.#plan('exec', network), tag, ...rulesFor(tag, ports) }), ...argv]
      },
    }
  }

  stop(): void {
    for (const launcher of this.#launchers.values()) launcher.retire()
  }

  #launcher(network: boolean): Launcher {
    const current = this.#launchers.get(network)
    if (current?.usable) return current
    const options = { sharesProcessList: true, timeoutMs: this.#timeoutMs }
    const launcher = new Launcher(this.#script.commandLine(this.#plan('serve', network)), options)
    this.#launchers.set(network, launcher)
    return launcher
  }

  #plan(mode: 'serve' | 'exec', network: boolean): Plan {
    const guard = network ? undefined : this.#script.socketGuard(false, this.#features.supervised)
    return { mode, temp: this.#tempDir, permits: this.#permits, isolate: true, 'scope-signals': true, ...guard }
  }
}

interface FileRules {
  readonly read: string[]
  readonly write: string[]
}

function fileRules(layout: SandboxLayout): FileRules {
  // Nothing can be hidden inside a writable folder, and trying would only make the folders above it unlistable.
  const secrets = [...layout.hidden, ...layout.substitutes.keys()].filter((path) => !isWritable(layout, path))
  const devices = DEVICES.filter(exists).map((path) => realPath(path))
  return {
    read: [...everythingBut(secrets, '/'), ...layout.substitutes.values()],
    write: [...layout.writable, ...devices],
  }
}

/** Landlock can only grant. To hide a path, grant each of its siblings, and those of each folder above it. */
function everythingBut(hidden: readonly string[], path: string): string[] {
  const inside = hidden.filter((secret) => covers(path, secret))
  if (inside.length === 0) return [path]
  if (inside.includes(path)) return []
  // A link needs no rule of its own, and a rule for it would grant what it points at.
  // A name that is not UTF-8 cannot be passed on.
  return entriesOf(path).flatMap((entry) =>
    entry.isSymbolicLink() || entry.name.includes('\ufffd') ? [] : everythingBut(inside, join(path, entry.name)),
  )
}
