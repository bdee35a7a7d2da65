import { allowsNetwork, type SandboxLayout } from '@dsh-keel/dsh-sandbox'
import { NO_OP, runProbe, type Backend, type ProbeContext } from './backend.ts'
import { pinnedFolders, Zones } from './zones.ts'

const SANDBOX_EXEC = '/usr/bin/sandbox-exec'

/** User and group names, the per-user temp folder, logging, and the checking of certificates. */
const SERVICES = [
  'com.apple.system.opendirectoryd.libinfo',
  'com.apple.system.opendirectoryd.membership',
  'com.apple.bsd.dirhelper',
  'com.apple.system.logger',
  'com.apple.system.notification_center',
  'com.apple.logd',
  'com.apple.trustd.agent',
]

const NETWORK_SERVICES = [
  'com.apple.SystemConfiguration.DNSConfiguration',
  'com.apple.SystemConfiguration.configd',
  'com.apple.networkd',
  'com.apple.ocspd',
]

const DEVICES = '(regex #"^/dev/(null|zero|tty|ptmx|ttys[0-9]+|fd/[0-9]+|dtracehelper)$")'

export function openSeatbelt(probe: ProbeContext): Backend {
  runProbe([SANDBOX_EXEC, '-p', seatbeltProfile(probe.layout, false), ...NO_OP], probe.timeoutMs)
  return {
    name: 'seatbelt',
    enforces: [
      'writes',
      'protected-paths',
      'credentials',
      'private-temp',
      'caches',
      'network',
      'allowed-hosts',
      'unix-sockets',
    ],
    programs: [SANDBOX_EXEC],
    mounts: false,
    denialSignatures: ['operation not permitted'],
    runnerFailureRules: [{ fatalSignatures: ['sandbox-exec: '] }],
    session: () => ({
      enter: (policy, layout) => ({
        commandLine(argv, ports) {
          const profile = probe.runFolder.save(seatbeltProfile(layout, allowsNetwork(policy), ports))
          return [SANDBOX_EXEC, '-f', profile, ...argv]
        },
      }),
    }),
  }
}

/**
 * The profile for one command. It denies whatever it does not name. Of the rules that match, the last one decides.
 * @param ports The ports of the loopback that stay open when the network is off.
 */
export function seatbeltProfile(full: SandboxLayout, network: boolean, ports: readonly number[] = []): string {
  // Seatbelt cannot show one file in another's place.
  const layout = { ...full, hidden: [...full.hidden, ...full.substitutes.keys()], substitutes: new Map() }
  const zones = new Zones(layout, [...full.substitutes.values()])
  const files = zones.list.map(({ path, access }) => {
    const tree = `(subpath ${quote(path)})`
    // Metadata stays readable, so that a path through a hidden folder can be resolved.
    if (access === 'none') return `(deny file-read-data file-write* ${tree})`
    return access === 'write'
      ? `(allow file-read-data file-write* ${tree})`
      : `(allow file-read-data ${tree}) (deny file-write* ${tree})`
  })
  const pins = new Set([...layout.writable, ...pinnedFolders(layout, zones), ...layout.links.keys()])
  const services = [...SERVICES, ...(network ? NETWORK_SERVICES : [])].map((name) => `(global-name ${quote(name)})`)
  const connections = network
    ? ['(allow network*)', '(allow system-socket (socket-domain AF_SYSTEM))']
    : [
        `(allow network* (subpath ${quote(layout.tempDir)}))`,
        ...ports.map((port) => `(allow network-outbound (remote tcp "localhost:${port}"))`),
      ]
  return [
    '(version 1)',
    '(deny default)',
    // These three are allowed unless they are denied by name.
    '(deny process-info* nvram* iokit-get-properties)',
    '(allow process-exec process-fork)',
    '(allow signal process-info* (target same-sandbox))',
    '(allow sysctl-read)',
    // These hold the arguments and environment of other processes.
    '(deny sysctl-read (sysctl-name-prefix "kern.procargs"))',
    '(allow ipc-posix-sem ipc-posix-shm pseudo-tty user-preference-read)',
    `(allow mach-lookup ${services.join(' ')})`,
    '(allow system-socket (socket-domain AF_UNIX))',
    ...connections,
    '(allow file-read*)',
    `(allow file-write* file-ioctl ${DEVICES})`,
    ...files,
    ...[...pins].map((path) => `(deny file-write-unlink (literal ${quote(path)}))`),
    // The first types into a terminal. The second changes a file through a descriptor that was opened for reading.
    '(deny file-ioctl (ioctl-command TIOCSTI))',
    '(deny system-fcntl (fcntl-command 80 110))',
  ].join('\n')
}

function quote(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`
}
