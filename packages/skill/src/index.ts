import { Service, type Context } from '@deepseek-ai/cordis'
import {
  Dispatcher,
  errorMessage,
  HarnessError,
  ScopedRegistry,
  scopeOf,
  untilAborted,
  type Scope,
} from '@dsh-keel/dsh-common'
import {
  isSkillName,
  type Skill,
  type SkillCandidate,
  type SkillLookup,
  type SkillProvider,
  type SkillProviderControl,
  type SkillRegistration,
  type SkillSummary,
} from './types.ts'

export * from './render.ts'
export * from './types.ts'
export type {
  ResourceBase as SkillResourceBase,
  Skill as SkillDefinition,
  SkillLookup as SkillLookupOptions,
} from './types.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    skills: SkillRegistry
  }
  interface Events {
    'skills/change'(): void
  }
}

const RUNTIME_RANK = 250
const OPEN_TO_ALL = { modelInvocable: true, userInvocable: true }

interface Entry {
  candidate: SkillCandidate
  scoped: boolean
  load(lookup: SkillLookup): Promise<Skill | undefined>
}

interface Catalog {
  /** The winning entry for each name, sorted by name. */
  winners: Map<string, Entry>
  complete: boolean
}

/** `ctx.skills`: instructions that are loaded only when a task calls for them. */
export class SkillRegistry extends Service {
  private readonly skills = new ScopedRegistry<Skill>('skill')
  private readonly providers = new ScopedRegistry<SkillProvider>('skill provider')
  /** By agent, then by folder. Invalidating replaces it, so a listing that began earlier fills the old one. */
  private readonly state = { cache: new WeakMap<object, Map<string | undefined, Catalog>>() }
  private readonly invalidate: () => void

  constructor(ctx: Context) {
    super(ctx, 'skills')
    const events = new Dispatcher(ctx)
    this.invalidate = () => {
      this.state.cache = new WeakMap()
      events.broadcast('skills/change')
    }
  }

  register(given: SkillRegistration): () => void {
    if (!isSkillName(given?.name) || !given.description?.trim()) {
      const message = `Skill ${JSON.stringify(given?.name)} needs a lowercase kebab-case name and a description.`
      throw new HarnessError(message, 'INVALID_SKILL')
    }
    const scope = scopeOf(this.ctx)
    const taken = this.skills.get(given.name, scope)
    if (taken && taken.scope === scope) {
      this.ctx.logger.warn(
        'The skill "%s" is already registered by plugin "%s", so this one is ignored.',
        given.name,
        taken.plugin,
      )
      return () => {}
    }
    const skill = {
      source: 'runtime',
      provider: 'runtime',
      ...given,
      invocation: { ...OPEN_TO_ALL, ...given.invocation },
    }
    return this.whileRegistered(this.skills.add(this.ctx, skill.name, skill))
  }

  registerProvider(create: (control: SkillProviderControl) => SkillProvider): () => void {
    const lifetime = new AbortController()
    try {
      const provider = create({
        signal: lifetime.signal,
        invalidate: () => void (lifetime.signal.aborted || this.invalidate()),
      })
      const remove = this.providers.add(this.ctx, provider.name, provider)
      return this.whileRegistered(() => (remove(), lifetime.abort()))
    } catch (error) {
      lifetime.abort()
      throw error
    }
  }

  async list(lookup: SkillLookup = {}): Promise<SkillSummary[]> {
    return (await this.snapshot(lookup)).skills
  }

  /** The list, and whether every provider gave all that it has. */
  async snapshot(lookup: SkillLookup = {}): Promise<{ skills: SkillSummary[]; complete: boolean }> {
    const { winners, complete } = await this.catalog(lookup)
    return { skills: [...winners.values()].map(({ candidate }) => summaryOf(candidate)), complete }
  }

  async get(name: string, lookup: SkillLookup = {}): Promise<Skill | undefined> {
    return untilAborted((await this.catalog(lookup)).winners.get(name)?.load(lookup), lookup.signal)
  }

  private whileRegistered(remove: () => void): () => void {
    const { invalidate } = this
    invalidate()
    return this.ctx.effect(() => () => (remove(), invalidate()), 'skills')
  }

  private async catalog(lookup: SkillLookup): Promise<Catalog> {
    const { state } = this
    const owner: Scope | object = lookup.scope ?? state
    if (!state.cache.has(owner)) state.cache.set(owner, new Map())
    const cache = state.cache.get(owner)!
    const cached = cache.get(lookup.cwd)
    if (cached) return cached

    const { entries, complete } = await this.collect(lookup)
    // The sort is stable, so among equals the earliest provider stays first.
    entries.sort((a, b) => Number(b.scoped) - Number(a.scoped) || a.candidate.rank - b.candidate.rank)
    const winners = new Map(entries.reverse().map((entry) => [entry.candidate.name, entry]))
    const catalog = { winners: new Map([...winners].sort(([a], [b]) => (a < b ? -1 : 1))), complete }
    if (complete) cache.set(lookup.cwd, catalog)
    return catalog
  }

  private async collect(lookup: SkillLookup): Promise<{ entries: Entry[]; complete: boolean }> {
    const entries = [...this.skills.visible(lookup.scope).values()].map(({ value: skill, scope }): Entry => {
      return {
        candidate: { ...skill, rank: RUNTIME_RANK, locator: skill.name },
        scoped: !!scope,
        load: async () => skill,
      }
    })
    let complete = true
    for (const { value: provider, scope } of this.providers.visible(lookup.scope).values()) {
      try {
        const listed = await untilAborted(provider.list(lookup), lookup.signal)
        const listing = 'candidates' in listed ? listed : { candidates: listed, complete: true }
        complete &&= listing.complete
        for (const candidate of listing.candidates) {
          if (!isSkillName(candidate.name) || typeof candidate.description !== 'string') {
            this.ctx.logger.warn(
              'Provider "%s" listed the skill "%s" with a bad name or no description.',
              provider.name,
              candidate.name,
            )
          } else entries.push({ candidate, scoped: !!scope, load: (options) => provider.get(candidate, options) })
        }
      } catch (error) {
        lookup.signal?.throwIfAborted()
        complete = false
        this.ctx.logger.warn('The skills of provider "%s" are left out: %s', provider.name, errorMessage(error))
      }
    }
    return { entries, complete }
  }
}

export default SkillRegistry

function summaryOf({
  name,
  description,
  whenToUse,
  invocation,
  source,
  provider,
  resourceBase,
}: SkillSummary): SkillSummary {
  return {
    name,
    description,
    ...(whenToUse && { whenToUse }),
    invocation: { ...OPEN_TO_ALL, ...invocation },
    source,
    provider,
    ...(resourceBase && { resourceBase }),
  }
}
