import { rmSync } from 'node:fs'
import { randomUUID, sessionTempDir } from '@dsh-keel/dsh-common'
import type { SandboxPolicy } from '@dsh-keel/dsh-sandbox'

let sessionlessId: string | undefined

/** The call's private temp folder, created if need be. Calls without a session share one until the process ends. */
export function tempDirOf(policy: SandboxPolicy): string {
  if (policy.sessionId !== undefined) return sessionTempDir(policy.sessionId)
  if (sessionlessId === undefined) {
    const dir = sessionTempDir((sessionlessId = randomUUID()))
    process.once('exit', () => {
      try {
        rmSync(dir, { recursive: true, force: true })
      } catch {
        // A command left something undeletable. That must not change the exit code.
      }
    })
  }
  return sessionTempDir(sessionlessId)
}
