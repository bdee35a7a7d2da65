import { allowsNetwork, type SandboxLayout } from '@dsh-keel/dsh-sandbox'
import { NO_OP, runProbe, type Backend, type ProbeContext } from './backend.ts'
import { pinnedFolders, zonesOf } from './zones.ts'

const SANDBOX_EXEC = '/usr/bin/sandbox-exec'

export function openSeatbelt(probe: ProbeContext): Backend {
  const backend: Backend = {
    name: 'seatbelt',
    enforces: ['writes', 'protected-paths', 'credentials', 'private-temp', 'network', 'unix-sockets'],
    programs: [SANDBOX_EXEC],
    denialSignatures: ['operation not permitted'],
    runnerFailureRules: [{ fatalSignatures: ['sandbox-exec: '] }],
    wrap: (argv, policy, layout) => ({
      argv: [SANDBOX_EXEC, '-p', seatbeltProfile(layout, allowsNetwork(policy)), ...argv],
    }),
  }
  runProbe(backend.wrap(NO_OP, probe.policy, probe.layout).argv, probe.timeoutMs)
  return backend
}

/** The profile for one command. Of the rules that match an operation, the last one decides. */
export function seatbeltProfile(layout: SandboxLayout, network: boolean): string {
  const files = zonesOf(layout).flatMap(({ path, access }) => {
    const tree = `(subpath ${quote(path)})`
    if (access === 'read') return `(deny file-write* ${tree})`
    // Metadata stays readable, so that a path through a hidden folder can be resolved.
    if (access === 'none') return `(deny file-read-data file-write* ${tree})`
    return `(allow file-read-data file-write* ${tree})`
  })
  const pins = layout.writable.flatMap((root) => [root, ...pinnedFolders(root, layout)])
  const ownSockets = `(subpath ${quote(layout.tempDir)})`
  return [
    '(version 1)',
    '(allow default)',
    // Each of these would have another process act for the command.
    '(deny appleevent-send lsopen job-creation)',
    '(deny signal)',
    '(allow signal (target same-sandbox))',
    '(deny file-write*)',
    '(allow file-write* (regex #"^/dev/(null|zero|tty|ptmx|ttys[0-9]+|fd/[0-9]+|dtracehelper)$"))',
    ...files,
    ...[...new Set([...pins, ...layout.links.keys()])].map(
      (path) => `(deny file-write-unlink (literal ${quote(path)}))`,
    ),
    ...(network ? [] : ['(deny network*)', `(allow network* ${ownSockets})`]),
  ].join('\n')
}

function quote(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`
}
