import { Service, type Context } from '@deepseek-ai/cordis'
import { errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import type { Session, SessionEvent } from '@dsh-keel/dsh-session'
import { addUsage, NO_TOKENS } from './token-usage.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    sessionProjections: SessionProjectionRegistry
  }
}

/** A zod schema, or anything else with its `parse`. */
interface Parser {
  parse(value: unknown): unknown
}

/** A fold over a session's events. Upstream 0.1.0 has `schema` and `view`, and 0.1.1 `stateSchema` and `wire`. */
export interface ProjectionDefinition<State = unknown> {
  key: string
  /** Raise it when the meaning of the state changes, so that old checkpoints are not used. */
  stateVersion: number
  init(): State
  /** Returns the same state if the event changes nothing. */
  apply(state: State, event: SessionEvent): State
  schema?: Parser
  view?(state: State): unknown
  stateSchema?: Parser
  wire?: { viewSchema: Parser; view(state: State): unknown }
}

export interface ProjectionSnapshot {
  /** The last event that the values reflect, or -1. */
  asOfSeq: number
  values: Record<string, unknown>
}

/** Each projection's state version, last event and state. */
export type ProjectionCheckpoint = Record<string, { ver: number; seq: number; val: unknown }>

export type ProjectionListener = (session: Session, key: string, value: unknown, seq: number) => void

interface Cell {
  state: unknown
  nextSeq: number
  isBroken?: true
}

interface Projection {
  readonly definition: ProjectionDefinition
  readonly cells: WeakMap<Session, Cell>
}

/** `ctx.sessionProjections`: values that plugins derive from a log. Each event is folded once. */
export class SessionProjectionRegistry extends Service {
  private readonly projections = new Map<string, Projection>()
  private readonly listeners = new Set<ProjectionListener>()

  constructor(ctx: Context) {
    super(ctx, 'sessionProjections')
    // Plugins' panels read this one without registering it.
    this.register({ key: 'tokenUsage', stateVersion: 1, init: () => NO_TOKENS, apply: addUsage, view: (sum) => sum })
    ctx.on('session/event', (session, { seq }) => {
      for (const [key, projection] of this.projections) {
        const before = this.fold(projection, session, seq)?.state
        const after = this.fold(projection, session, seq + 1)
        if (!after || Object.is(after.state, before) || this.listeners.size === 0) continue
        const values = this.viewsOf([[projection, after.state]])
        if (!(key in values)) continue
        for (const listener of this.listeners) this.guarded(key, () => listener(session, key, values[key], seq))
      }
    })
  }

  register<State>(definition: ProjectionDefinition<State>): () => void {
    const { projections } = this
    const { key, init, apply } = definition
    if (typeof key !== 'string' || typeof init !== 'function' || typeof apply !== 'function')
      throw new HarnessError('A session projection needs a key, init() and apply().', 'INVALID_PROJECTION')
    if (projections.has(key))
      throw new HarnessError(`The session projection "${key}" is already registered.`, 'DUPLICATE_NAME')
    return this.ctx.effect(() => {
      projections.set(key, { definition, cells: new WeakMap() })
      return () => void projections.delete(key)
    }, `session projection "${key}"`)
  }

  onChanged(listener: ProjectionListener): () => void {
    const { listeners } = this
    return this.ctx.effect(
      () => (listeners.add(listener), () => void listeners.delete(listener)),
      'projection listener',
    )
  }

  snapshot(session: Session): ProjectionSnapshot {
    return { asOfSeq: session.seq - 1, values: this.viewsOf(this.statesOf(session)) }
  }

  stateOf(session: Session, key: string): unknown {
    const projection = this.projections.get(key)
    return projection && this.fold(projection, session, session.seq)?.state
  }

  checkpoint(session: Session): ProjectionCheckpoint {
    return checkpointOf(this.statesOf(session), session.seq - 1)
  }

  /** The seq from which `restore` needs the events. It takes in the checkpoint's last, to show that the log has it. */
  restoreFloor(checkpoint: ProjectionCheckpoint): number | undefined {
    const floors = [...this.projections.values()].map((each) => Math.max(0, usableRow(checkpoint, each)?.seq ?? 0))
    return floors.length > 0 ? Math.min(...floors) : undefined
  }

  viewCheckpoint(checkpoint: ProjectionCheckpoint): ProjectionSnapshot['values'] {
    const usable = [...this.projections.values()].filter((projection) => usableRow(checkpoint, projection))
    return this.viewsOf(usable.map((projection) => [projection, usableRow(checkpoint, projection)!.val]))
  }

  /** Folds stored events, which start at `baseSeq`. `restore({}, events, 0)` reads a session that is not open. */
  restore(
    checkpoint: ProjectionCheckpoint,
    events: readonly SessionEvent[],
    baseSeq: number,
  ): { snapshot: ProjectionSnapshot; checkpoint: ProjectionCheckpoint } {
    const asOfSeq = baseSeq + events.length - 1
    const states: [Projection, unknown][] = []
    for (const [key, projection] of this.projections) {
      const row = usableRow(checkpoint, projection)
      const from = row && row.seq >= baseSeq - 1 && row.seq <= asOfSeq ? row : undefined
      if (!from && baseSeq > 0)
        throw new HarnessError(`The projection "${key}" needs the log from its start.`, 'CHECKPOINT_UNUSABLE')
      this.guarded(key, () => {
        const { definition } = projection
        let state = from ? structuredClone(from.val) : definition.init()
        for (const event of events) if (event.seq > (from?.seq ?? -1)) state = definition.apply(state, event)
        states.push([projection, state])
      })
    }
    return { snapshot: { asOfSeq, values: this.viewsOf(states) }, checkpoint: checkpointOf(states, asOfSeq) }
  }

  private statesOf(session: Session): [Projection, unknown][] {
    return [...this.projections.values()].flatMap((projection): [Projection, unknown][] => {
      const cell = this.fold(projection, session, session.seq)
      return cell ? [[projection, cell.state]] : []
    })
  }

  /** Brings a projection up to `endSeq`. One that has thrown has no value for that session, rather than a wrong one. */
  private fold({ definition, cells }: Projection, session: Session, endSeq: number): Cell | undefined {
    const cell = cells.get(session) ?? { state: undefined, nextSeq: -1 }
    cells.set(session, cell)
    if (cell.isBroken) return undefined
    const succeeded = this.guarded(definition.key, () => {
      if (cell.nextSeq < 0) Object.assign(cell, { state: definition.init(), nextSeq: 0 })
      while (cell.nextSeq < endSeq) cell.state = definition.apply(cell.state, session.eventAt(cell.nextSeq++)!)
    })
    if (succeeded) return cell
    cell.isBroken = true
    return undefined
  }

  /** A projection with neither `view` nor `wire` is for the host alone, and has no value here. */
  private viewsOf(states: readonly [Projection, unknown][]): Record<string, unknown> {
    const values: [string, unknown][] = []
    for (const [{ definition }, state] of states) {
      const { key, wire, schema = wire?.viewSchema } = definition
      const source = wire ?? definition
      if (!source.view) continue
      this.guarded(key, () => values.push([key, schema ? schema.parse(source.view!(state)) : source.view!(state)]))
    }
    return Object.fromEntries(values)
  }

  private guarded(key: string, work: () => unknown): boolean {
    try {
      work()
      return true
    } catch (error) {
      this.ctx.logger.warn('The session projection "%s" failed: %s', key, errorMessage(error))
      return false
    }
  }
}

function usableRow(
  checkpoint: ProjectionCheckpoint,
  { definition }: Projection,
): ProjectionCheckpoint[string] | undefined {
  const row = checkpoint[definition.key]
  return row?.ver === definition.stateVersion ? row : undefined
}

function checkpointOf(states: readonly [Projection, unknown][], seq: number): ProjectionCheckpoint {
  return Object.fromEntries(
    states.map(([{ definition }, state]) => [
      definition.key,
      { ver: definition.stateVersion, seq, val: structuredClone(state) },
    ]),
  )
}

export default SessionProjectionRegistry
