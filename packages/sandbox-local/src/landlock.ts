import { createHash } from 'node:crypto'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import type { SandboxLayout } from '@dsh-keel/dsh-sandbox'
import { covers, entriesOf, exists, realPath } from '@dsh-keel/dsh-sandbox/paths'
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

/** SHA-256 of the launcher in the version that package.json pins. */
const LAUNCHER_DIGESTS: Partial<Record<string, string>> = {
  x64: 'a752bc72f111fcc573c3e61fb90fa544541dac0ca498d2e279e1630d7c659b31',
  arm64: 'f6ae2ad5893e3123f45329ade5518b33c3ac3b102978001ff1c6a6a8ebe2ad9b',
}

/** Ordinary programs write to these: terminals for their children, shared memory for their locks. */
const DEVICES = ['/dev/null', '/dev/zero', '/dev/full', '/dev/tty', '/dev/ptmx', '/dev/pts', '/dev/shm']

export function openLandlock({ layout, timeoutMs }: ProbeContext): Backend {
  // Required here, and not imported, to keep it out of start-up while `confine` stays synchronous.
  const { grantArgs, LAUNCHER_FAILURE_EXIT, launcherPath }: LauncherPackage = createRequire(import.meta.url)(
    '@deepseek-ai/node-addon-landlock-run',
  )
  const installed = realPath(launcherPath())
  if (!exists(installed)) throw new Error(`its launcher is not installed for linux-${process.arch}`)
  const copyFolder = isWritable(layout, installed) ? privateCopy(installed, layout) : undefined
  const launcher = copyFolder ? join(copyFolder, 'landlock-run') : installed
  const dispose = (): void => void (copyFolder && rmSync(copyFolder, { recursive: true, force: true }))
  try {
    runProbe([launcher, '--probe'], timeoutMs)
  } catch (error) {
    dispose()
    throw error
  }
  const dropPrivileges = isRoot() ? privilegeDropper(layout, timeoutMs) : []

  return {
    name: 'landlock',
    enforces: ['writes', 'credentials'],
    programs: [copyFolder ? [] : [launcher], dropPrivileges.slice(0, 1)].flat(),
    denialSignatures: ['permission denied'],
    runnerFailureRules: [{ allowedExitCodes: [LAUNCHER_FAILURE_EXIT], fatalSignatures: ['landlock-run: '] }],
    wrap(argv, _policy, current) {
      const { writable, hidden, tempDir } = current
      // The temp folders stay readable, as hiding them would cost a rule for everything else in /tmp.
      // Nothing can be hidden inside a writable folder, and trying would only make the folders above it unlistable.
      const secrets = hidden.filter((path) => path !== dirname(tempDir) && !isWritable(current, path))
      const grants = { readOnly: everythingBut(secrets, '/'), readWrite: [...writable, ...DEVICES.filter(exists)] }
      return { argv: [...dropPrivileges, launcher, ...grantArgs(grants), '--', ...argv] }
    },
    dispose,
  }
}

/** Landlock can only grant. To hide a path, grant each of its siblings, and those of each folder above it. */
function everythingBut(hidden: readonly string[], path: string): string[] {
  const inside = hidden.filter((secret) => covers(path, secret))
  if (inside.length === 0) return [path]
  if (inside.includes(path)) return []
  // A link needs no rule of its own, and a rule for it would grant what it points at.
  // A name that is not UTF-8 cannot be passed on as an argument.
  return entriesOf(path).flatMap((entry) =>
    entry.isSymbolicLink() || entry.name.includes('\ufffd') ? [] : everythingBut(inside, join(path, entry.name)),
  )
}

/** A project that installs dsh has the launcher in its workspace. Only the known bytes are run, and from elsewhere. */
function privateCopy(installed: string, layout: SandboxLayout): string {
  const bytes = readFileSync(installed)
  if (createHash('sha256').update(bytes).digest('hex') !== LAUNCHER_DIGESTS[process.arch]) {
    throw new Error(`${installed} is in a writable folder and has been changed: install it again`)
  }
  const tempRoot = dirname(layout.tempDir)
  if (isWritable(layout, tempRoot)) throw new Error(`its launcher and ${tempRoot} are both in writable folders`)
  const folder = mkdtempSync(join(tempRoot, 'launcher-'))
  writeFileSync(join(folder, 'landlock-run'), bytes, { mode: 0o500 })
  return folder
}

/** Landlock binds root too, but root's other powers, such as making device files, lead around it. */
function privilegeDropper(layout: SandboxLayout, timeoutMs: number): string[] {
  try {
    const kept = FILE_CAPABILITIES.map((name) => `+${name}`).join(',')
    const argv = [trustedProgram('setpriv', layout), '--inh-caps=-all', `--bounding-set=-all,${kept}`]
    runProbe([...argv, ...NO_OP], timeoutMs)
    return argv
  } catch {
    // No setpriv, or a container that has already taken away the right to change capabilities.
    return []
  }
}
