import { dirname } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { denialForModel, type SandboxMode, type SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { maskedText, pathDenial, sandboxLayout } from '@dsh-keel/dsh-sandbox-policy/layout'
import { FsError } from '../error.ts'
import type { FsTarget } from '../types.ts'

type Access = 'read' | 'write'

/** Holds in-process file access to the rules that the kernel holds commands to. */
export class Gate {
  readonly #ctx: Context
  #hadPolicy = false

  constructor(ctx: Context) {
    this.#ctx = ctx
    ctx.inject(['sandboxPolicy'], () => void (this.#hadPolicy = true))
  }

  get defaultMode(): SandboxMode | undefined {
    return this.#ctx.get('sandboxPolicy')?.defaultMode
  }

  check(access: Access, target: FsTarget, policy: SandboxPolicy | undefined): void {
    const refusal = this.rules(policy)(access, target)
    if (refusal) throw refusal
  }

  /**
   * Checks a read. For a file that commands see without its secrets, it returns that text, to be used in its place.
   */
  checkRead(target: FsTarget, given: SandboxPolicy | undefined): string | undefined {
    const refusal = this.rules(given)('read', target)
    if (!refusal) return undefined
    const policy = given ?? this.#ctx.get('sandboxPolicy')!.resolve()
    const masked = pathDenial(policy, 'read', dirname(target.displayPath))
      ? undefined
      : maskedText(policy, target.targetKey)
    if (masked === undefined) throw refusal
    return masked
  }

  /** The rules as they stand now, for one or many targets. */
  rules(given: SandboxPolicy | undefined): (access: Access, target: FsTarget) => FsError | undefined {
    const policy = given ?? this.#ctx.get('sandboxPolicy')?.resolve()
    if (!policy && this.#hadPolicy) {
      throw new FsError(
        'The sandbox policy has been unloaded, so no file can be used until it is back.',
        'FS_SANDBOX_DENIED',
      )
    }
    if (!policy || policy.mode === 'danger-full-access') return () => undefined

    const layout = sandboxLayout(policy)
    return (access, { targetKey, displayPath }) => {
      const denial =
        pathDenial(policy, access, targetKey, layout) ??
        // A command cannot follow a link that lies in a hidden folder, wherever it leads.
        (displayPath === targetKey ? undefined : pathDenial(policy, 'read', dirname(displayPath), layout))
      return denial && new FsError(denialForModel(denial, policy), 'FS_SANDBOX_DENIED', { denial })
    }
  }
}
