import { resolve } from 'node:path'
import { allowsNetwork, type ConfinedCommand, type SandboxDenial, type SandboxLayout } from '@dsh-keel/dsh-sandbox'
import { pathDenial, sandboxLayout } from '@dsh-keel/dsh-sandbox-policy/layout'
import { covers, exists, realPath } from '@dsh-keel/dsh-sandbox/paths'
import type { ShellSpec } from '@dsh-keel/dsh-sandbox/shell'

// Nothing here decides what a command may do. The kernel has done that; this only explains the outcome.

const NETWORK_FAILURE =
  /network is unreachable|could not resolve|couldn't connect|failed to connect|cannot connect to|connection refused|failure in name resolution|name or service not known|no such host|\b(?:ENETUNREACH|EAI_AGAIN|ENOTFOUND|ECONNREFUSED)\b/i
/** `curl -s` has only its exit code to say so. */
const CURL_CONNECTION_FAILURES = [6, 7]
const MISSING = /no such file or directory|\bENOENT\b/i
const BUSY = /device or resource busy/i
const READ_ONLY_MOUNT = /read-only file system/i
/** How `ls`, Node and a redirection say that a folder could not be listed. */
const LISTING = /cannot open directory|scandir|: \.: /
/** A push to a repository on this disk that cannot be written. Git gives no reason, and names it on another line. */
const REFUSED_PUSH = /unable to create temporary object directory\n(?:.*\n){0,3}?To (?:file:\/\/)?([^:\n]+)\n/
const MAX_LINES = 50
const MAX_LINE_CHARS = 1000

/** Whether the launcher gave up before the command ran: its own complaint is then the first thing written. */
export function runnerFailed(
  { runnerFailureRules }: ConfinedCommand,
  exitCode: number | null,
  output: string,
): boolean {
  if (!exitCode) return false
  const firstLine = output.split('\n', 1)[0]!.toLowerCase()
  return runnerFailureRules.some(
    ({ allowedExitCodes, fatalSignatures }) =>
      (allowedExitCodes?.includes(exitCode) ?? true) &&
      fatalSignatures.some((text) => firstLine.includes(text.toLowerCase())),
  )
}

/**
 * The limit that a command's error messages point at, if any.
 * @param locate Finds where the host has a path that the command named.
 */
export function diagnose(
  spec: ShellSpec,
  confined: Pick<ConfinedCommand, 'denialSignatures' | 'enforces'>,
  exitCode: number | null,
  messages: string,
  locate: (path: string) => string,
): SandboxDenial | undefined {
  const policy = spec.sandboxPolicy
  const signatures = confined.denialSignatures.map((text) => text.toLowerCase())
  const isRefusal = (line: string): boolean => signatures.some((text) => line.toLowerCase().includes(text))
  const suspects = messages.split('\n').filter((line) => isRefusal(line) || MISSING.test(line))
  let layout: SandboxLayout | undefined

  for (const line of suspects.slice(-MAX_LINES)) {
    layout ??= sandboxLayout(policy)
    const paths = pathsIn(line.slice(0, MAX_LINE_CHARS)).map((path) => locate(resolve(spec.workdir, path)))
    for (const path of paths) {
      // A hidden folder looks empty, so what is in it is reported as missing.
      const hidden = exists(path) || isRefusal(line) ? pathDenial(policy, 'read', path, layout) : undefined
      if (hidden) return hidden
    }
    if (!isRefusal(line)) continue
    for (const path of paths) {
      // Landlock hides a path by closing the folders above it to listing.
      const isAboveHidden = LISTING.test(line) && layout.hidden.some((secret) => covers(realPath(path), secret))
      if (isAboveHidden) return { limit: 'hidden', path }
      const denial = pathDenial(policy, 'write', path, layout)
      if (denial) return denial
      if (path === spec.workdir) continue
      // A folder that holds a protected or hidden path cannot be renamed or removed.
      const isHeld = (inner: string): boolean => inner.startsWith(`${path}/`)
      if (layout.readOnly.some((entry) => isHeld(entry.path))) return { limit: 'protected', path }
      const secret = BUSY.test(line) && [...layout.hidden, ...layout.substitutes.keys()].find(isHeld)
      if (secret) return { limit: 'hidden', path: secret }
    }
    if (READ_ONLY_MOUNT.test(line)) return { limit: policy.mode === 'read-only' ? 'read-only' : 'outside-workspace' }
  }
  const remote = REFUSED_PUSH.exec(messages)?.[1]
  const refusedPush = remote && pathDenial(policy, 'write', locate(resolve(spec.workdir, remote)))
  if (refusedPush) return refusedPush
  const networkOff = !allowsNetwork(policy) && confined.enforces?.includes('network')
  const silentCurl = CURL_CONNECTION_FAILURES.includes(exitCode ?? 0) && /\bcurl\b/.test(spec.command)
  return networkOff && (silentCurl || NETWORK_FAILURE.test(messages)) ? { limit: 'network' } : undefined
}

/** What may be a path in an error message: quoted text, else `path` in `program: path: reason`, or a word of it. */
function pathsIn(line: string): string[] {
  const quoted = [...line.matchAll(/(?<!\w)['"\u2018`]([^'"\u2019]+)['"\u2019]/g)].map(([, text = '']) => text)
  if (quoted.length > 0) return quoted.reverse()
  const field = line.split(': ').at(-2)
  if (!field) return []
  const start = field.search(/(?<=^| )\S*\//)
  return [start > 0 ? field.slice(start) : field]
}
