import type { Scope } from '@dsh-keel/dsh-common'

export type ResourceBase =
  | { kind: 'directory'; path: string }
  | { kind: 'url'; url: string }
  | { kind: 'opaque'; description: string }

export interface SkillSummary {
  /** Lowercase kebab-case. */
  name: string
  description: string
  whenToUse?: string
  invocation: { modelInvocable: boolean; userInvocable: boolean }
  source: string
  provider: string
  /** Where the files that the skill mentions are. */
  resourceBase?: ResourceBase
}

export interface Skill extends SkillSummary {
  content: string
  path?: string
  metadata?: Record<string, unknown>
}

export type SkillRegistration = Pick<Skill, 'name' | 'description' | 'content'> & Partial<Skill>

export interface SkillCandidate extends SkillSummary {
  /** Of two skills with one name, the lower rank wins. */
  rank: number
  /** Whatever the provider needs to load the skill. */
  locator: unknown
}

export interface SkillLookup {
  cwd?: string
  signal?: AbortSignal
  /** The agent that asks. */
  scope?: Scope
}

export interface SkillProvider {
  readonly name: string
  /** A list that is not `complete` is used, but not cached. */
  list(
    lookup: SkillLookup,
  ): Promise<readonly SkillCandidate[] | { candidates: readonly SkillCandidate[]; complete: boolean }>
  get(candidate: SkillCandidate, lookup: SkillLookup): Promise<Skill | undefined>
}

export interface SkillProviderControl {
  /** Aborts when the provider is unregistered. */
  signal: AbortSignal
  /** Says that the provider's list has changed. */
  invalidate(): void
}

export function isSkillName(name: unknown): name is string {
  return typeof name === 'string' && /^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(name)
}

/** The rank of skills that ship with a plugin: any skill of the user's beats them. */
export const BUNDLED_SKILL_RANK = 600

export function isModelInvocable(skill: Pick<SkillSummary, 'invocation'>): boolean {
  return skill.invocation?.modelInvocable !== false
}

export function isUserInvocable(skill: Pick<SkillSummary, 'invocation'>): boolean {
  return skill.invocation?.userInvocable !== false
}
