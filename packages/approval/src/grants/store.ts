import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, onUnwrapped, peek, placesOf } from '@dsh-keel/dsh-common'
import { realPath, type Grant, type GrantScope, type GrantSubject } from '@dsh-keel/dsh-sandbox'
import type { Session } from '@dsh-keel/dsh-session'
import { rootOf } from '../sessions.ts'
import { SavedGrants } from './saved.ts'

/** The grant of one exact call, which lasts for a session at most. */
export interface CallGrant {
  readonly kind: 'call'
  /** The call, as it is listed. */
  readonly value: string
  readonly access: string
  /** Calls with equal keys are covered. */
  readonly key: unknown
}

export type AnyGrant = Grant | CallGrant
export type LastingScope = Exclude<GrantScope, 'once'>

export interface HeldGrant {
  readonly grant: AnyGrant
  readonly scope: LastingScope
  /** False while the session is read-only, for a grant that would let it change things. */
  readonly active: boolean
  revoke(): Promise<void> | void
}

/** The grants of the open sessions, and the saved ones of their projects. */
export class GrantStore {
  readonly #ctx: Context
  readonly #saved: SavedGrants
  /** By top-level session. */
  readonly #bySession = new WeakMap<Session, Set<AnyGrant>>()
  readonly #projects = new WeakMap<Session, string>()

  constructor(ctx: Context) {
    this.#ctx = ctx
    this.#saved = new SavedGrants(placesOf(ctx).home, (message) => ctx.logger.warn('%s', message))
    onUnwrapped(ctx, 'session/event', (session, { type }) => {
      const given = type === 'sandbox/mode' && isReadOnly(session) ? this.#bySession.get(session) : undefined
      for (const grant of given ?? []) if (changesThings(grant)) given?.delete(grant)
    })
  }

  subjectOf(session: Session): GrantSubject {
    if (!this.#projects.has(session)) {
      this.#projects.set(session, realPath(session.header.cwd ?? placesOf(this.#ctx).cwd))
    }
    return { sessionId: session.id, workspaceRoot: this.#projects.get(session)! }
  }

  list(subject: GrantSubject): HeldGrant[] {
    const { session, root, project } = this.#locate(subject)
    const readOnly = isReadOnly(session)
    const held: HeldGrant[] = this.#saved.list(project).map(({ grant, revoke }) => {
      return { grant, scope: 'project', active: !readOnly || !!grant.underReadOnly || !changesThings(grant), revoke }
    })
    const given = root && this.#bySession.get(root)
    for (const grant of given ?? []) {
      // A read-only subagent gains nothing from what its parent may change.
      const active = session === root || !readOnly || !changesThings(grant)
      held.push({ grant, scope: 'session', active, revoke: () => void given?.delete(grant) })
    }
    if (held.length === 0) return held
    // Plan mode makes a session read-only without a mode in its log. Grants such as a git login then pause.
    // A grant with `access` answers one particular question, which may be plan mode's own.
    if (readOnly || !session || peek(this.#ctx, 'sandboxPolicy')?.overrideOf(session) !== 'read-only') return held
    return held.map((each) => (!each.grant.access && changesThings(each.grant) ? { ...each, active: false } : each))
  }

  /** Resolves to the scope that the grant got, which is `session` if it could not be saved. */
  async add(subject: GrantSubject, grant: AnyGrant, scope: LastingScope): Promise<LastingScope> {
    const { session, root, project } = this.#locate(subject)
    if (scope === 'project' && grant.kind !== 'call') {
      try {
        await this.#saved.save(project, { ...grant, underReadOnly: isReadOnly(session) || undefined })
        return scope
      } catch (error) {
        this.#ctx.logger.warn('Your answer could not be saved, and lasts for this session: %s', errorMessage(error))
      }
    }
    if (root) this.#bySession.set(root, (this.#bySession.get(root) ?? new Set<AnyGrant>()).add(grant))
    return 'session'
  }

  #locate({ sessionId, workspaceRoot }: GrantSubject): { session?: Session; root?: Session; project: string } {
    const session = sessionId === undefined ? undefined : peek(this.#ctx, 'sessions')?.get(sessionId)
    const root = session && rootOf(this.#ctx, session)
    // A subagent may work in a copy of the project.
    const project = root && root !== session ? this.subjectOf(root).workspaceRoot : workspaceRoot
    return { session, root, project }
  }
}

function isReadOnly(session: Session | undefined): boolean {
  return session?.latest('sandbox/mode')?.data.mode === 'read-only'
}

/** Whether the grant allows more than a person who switches to `read-only` would expect. */
function changesThings({ kind }: AnyGrant): boolean {
  return ['call', 'command', 'tool', 'folder', 'remote'].includes(kind)
}
