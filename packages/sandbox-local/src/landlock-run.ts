import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import type { SandboxLayout } from '@dsh-keel/dsh-sandbox'
import { exists, realPath } from '@dsh-keel/dsh-sandbox/paths'
import {
  FILE_CAPABILITIES,
  isRoot,
  isWritable,
  NO_OP,
  runProbe,
  trustedProgram,
  type Backend,
  type ProbeContext,
} from './backend.ts'

type LauncherPackage = typeof import('@deepseek-ai/node-addon-landlock-run')

/** SHA-256 of the program in the version that package.json pins. */
const DIGESTS: Partial<Record<string, string>> = {
  x64: 'a752bc72f111fcc573c3e61fb90fa544541dac0ca498d2e279e1630d7c659b31',
  arm64: 'f6ae2ad5893e3123f45329ade5518b33c3ac3b102978001ff1c6a6a8ebe2ad9b',
}

/** Collects what `landlock-run` itself says, and passes on its last line unless that is the notice about an old kernel. */
const DROP_NOTICE = `exec 3>&1 4>&2; said=$("$@" 2>&1); status=$?; said=\${said##*'
'}
case $said in ''|*'partial enforcement'*) ;; *) printf '%s\\n' "$said" >&2;; esac; exit $status`

/** Runs `command` behind `confiner`, with the caller's own streams and without the notice. */
export function withoutNotice(confiner: readonly string[], command: readonly string[]): string[] {
  const restoreStreams = ['/bin/sh', '-c', 'exec "$@" >&3 2>&4 3>&- 4>&-', 'dsh']
  return ['/bin/sh', '-c', DROP_NOTICE, 'dsh', ...confiner, ...restoreStreams, ...command]
}

/** Landlock on a machine without Perl, through a prebuilt program that confines files and nothing else. */
export function openLandlockRun(
  probe: ProbeContext,
  fileRules: (layout: SandboxLayout) => { read: string[]; write: string[] },
): Backend {
  // Required here, and not imported, to keep it out of start-up while `confine` stays synchronous.
  const { grantArgs, LAUNCHER_FAILURE_EXIT, launcherPath }: LauncherPackage = createRequire(import.meta.url)(
    '@deepseek-ai/node-addon-landlock-run',
  )
  const installed = realPath(launcherPath())
  if (!exists(installed)) throw new Error(`landlock-run is not installed for linux-${process.arch}`)
  const program = isWritable(probe.layout, installed) ? privateCopy(installed, probe) : installed
  runProbe([program, '--probe'], probe.timeoutMs)
  const dropPrivileges = isRoot() ? privilegeDropper(probe) : []

  return {
    name: 'landlock',
    enforces: ['writes', 'credentials', 'private-temp', 'caches'],
    programs: [program, ...dropPrivileges.slice(0, 1)],
    mounts: false,
    denialSignatures: ['permission denied'],
    runnerFailureRules: [{ allowedExitCodes: [LAUNCHER_FAILURE_EXIT], fatalSignatures: ['landlock-run: '] }],
    session: () => ({
      enter: (_policy, layout) => ({
        commandLine(argv) {
          const { read, write } = fileRules(layout)
          const grants = grantArgs({ readOnly: read, readWrite: write })
          return withoutNotice([...dropPrivileges, program, ...grants, '--'], argv)
        },
      }),
    }),
  }
}

/** A project that installs dsh has the program in its workspace. Only the known bytes are run, and from elsewhere. */
function privateCopy(installed: string, { layout, runFolder }: ProbeContext): string {
  const bytes = readFileSync(installed)
  if (createHash('sha256').update(bytes).digest('hex') !== DIGESTS[process.arch]) {
    throw new Error(`${installed} is in a writable folder and has been changed: install it again`)
  }
  const tempRoot = dirname(layout.tempDir)
  if (isWritable(layout, tempRoot)) throw new Error(`landlock-run and ${tempRoot} are both in writable folders`)
  return runFolder.save(bytes, 0o500)
}

/** Landlock binds root too, but root's other powers, such as making device files, lead around it. */
function privilegeDropper(probe: ProbeContext): string[] {
  try {
    const kept = FILE_CAPABILITIES.map((name) => `+${name}`).join(',')
    const argv = [trustedProgram('setpriv', probe), '--inh-caps=-all', `--bounding-set=-all,${kept}`]
    runProbe([...argv, ...NO_OP], probe.timeoutMs)
    return argv
  } catch {
    // No setpriv, or a container that has already taken away the right to change capabilities.
    return []
  }
}
