import { errorMessage } from '@dsh-keel/dsh-common'
import { SANDBOX_GUARANTEES, type SandboxGuarantee } from '@dsh-keel/dsh-sandbox'
import { findLauncher, isRoot, trustedProgram, type Backend, type ProbeContext } from './backend.ts'
import { BubblewrapSession, type BubblewrapSetup } from './bubblewrap-session.ts'
import type { LauncherScript } from './launcher-script.ts'

/** Opens the strongest arrangement that works here. */
export function openBubblewrap(probe: ProbeContext): Backend {
  const bwrap = trustedProgram('bwrap', probe)
  let script: LauncherScript | undefined
  let shortcoming: string | undefined
  try {
    script = findLauncher(probe)
  } catch (error) {
    shortcoming = errorMessage(error)
  }
  // Root does better without a user namespace, in which it could not touch other users' files.
  const userNamespaces = isRoot() ? [false, true] : [true]
  let failure: unknown
  for (const shared of [true, false]) {
    for (const userNamespace of userNamespaces) {
      let session: BubblewrapSession | undefined
      try {
        const find = (name: string): string => trustedProgram(name, probe)
        const tools = shared
          ? { bwrap, nsenter: find('nsenter'), bash: find('bash'), userNamespace, timeoutMs: probe.timeoutMs }
          : undefined
        const setup: BubblewrapSetup = { ...probe, bwrap, userNamespace, tools, script }
        session = new BubblewrapSession(setup, probe.layout.tempDir)
        setup.features = session.probe(probe.policy, probe.layout)
        return backendFor(setup, session, shortcoming)
      } catch (error) {
        session?.stop()
        failure = error
      }
    }
  }
  throw failure
}

function backendFor(setup: BubblewrapSetup, probed: BubblewrapSession, shortcoming: string | undefined): Backend {
  const { bwrap, tools, script, features } = setup
  const holds: Partial<Record<SandboxGuarantee, boolean>> = {
    'session-loopback': tools !== undefined,
    'allowed-hosts': tools !== undefined && script !== undefined,
    'unix-sockets': features?.supervised === true,
  }
  return {
    name: 'bubblewrap',
    enforces: (Object.keys(SANDBOX_GUARANTEES) as SandboxGuarantee[]).filter((name) => holds[name] ?? true),
    shortcoming: shortcoming ?? (features?.supervised ? undefined : 'seccomp cannot hand calls to a supervisor here'),
    programs: [bwrap, ...(tools ? [tools.nsenter, tools.bash] : []), ...(script ? [script.perl] : [])],
    mounts: true,
    denialSignatures: ['read-only file system', 'permission denied', 'device or resource busy'],
    runnerFailureRules: [
      { allowedExitCodes: [1], fatalSignatures: ['bwrap: ', 'nsenter: '] },
      { allowedExitCodes: [125], fatalSignatures: ['dsh-launcher: '] },
    ],
    probedSession: probed,
    session: (tempDir) => new BubblewrapSession(setup, tempDir),
  }
}
