import { sessionTempDir } from '@dsh-keel/dsh-common'
import type { SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { stateOf } from './host-state.ts'

/** The call's private temp folder, created if need be. Calls without a session share one until their host closes. */
export function tempDirOf(policy: SandboxPolicy): string {
  return sessionTempDir(policy.sessionId ?? stateOf(policy).sessionlessId)
}
