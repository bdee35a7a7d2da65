import { findText, searchableTextOf } from '@dsh-keel/dsh-session/persistence'
import { isSurfaceEvent, Session, type SessionEvent } from '@dsh-keel/dsh-session'
import {
  SessionQueryError,
  type EventRecord,
  type EventResultFilter,
  type Range,
  type SessionLog,
  type SessionRecord,
  type SessionResultFilter,
} from './types.ts'

/** The words of a message, a call or a result. Other events, and context from plugins, have none. */
export function extractSessionEventText(event: SessionEvent): string {
  return searchableTextOf(event) ?? ''
}

export function eventRecordsOf({ session, events }: SessionLog): EventRecord[] {
  const current = new Set(Session.restore(session, events).surface.nodes)
  return events.map((event) => {
    const { seq, type, time } = event
    const surface = current.has(seq) ? 'current' : isSurfaceEvent(event) ? 'shadowed' : 'log-only'
    return { sessionId: session.id, seq, type, time, surface }
  })
}

export function sessionTest(filters: readonly SessionResultFilter[]): (record: SessionRecord) => boolean {
  return allOf(filters, (filter): ((record: SessionRecord) => boolean) | undefined => {
    switch (filter?.kind) {
      case 'id':
      case 'cwd':
      case 'parent': {
        const field = filter.kind === 'parent' ? 'parentSession' : filter.kind
        return oneOf(filter.values, ({ header }) => header[field] ?? null)
      }
      case 'availability':
        return Array.isArray(filter.values) ? (record) => filter.values.some((key) => record[key] === true) : undefined
      case 'created-at':
        return within(filter, ({ header }) => header.createdAt)
      default:
        return undefined
    }
  })
}

export function eventTest(
  { events }: SessionLog,
  filters: readonly EventResultFilter[],
): (record: EventRecord) => boolean {
  return allOf(filters, (filter): ((record: EventRecord) => boolean) | undefined => {
    switch (filter?.kind) {
      case 'type':
      case 'surface':
        return oneOf(filter.values, (record) => record[filter.kind])
      case 'seq':
      case 'time':
        return within(filter, (record) => record[filter.kind])
      case 'text': {
        const text = typeof filter.text === 'string' && filter.text.trim()
        return text ? ({ seq }) => findText([events[seq]!], text).length > 0 : undefined
      }
      default:
        return undefined
    }
  })
}

function allOf<Filter, Item>(
  filters: readonly Filter[],
  compile: (filter: Filter) => ((item: Item) => boolean) | undefined,
): (item: Item) => boolean {
  const refuse = (what: unknown): never => {
    throw new SessionQueryError(`This filter is not valid: ${JSON.stringify(what)}`, 'SESSION_QUERY_INVALID_FILTER')
  }
  const tests = Array.isArray(filters) ? filters.map((filter) => compile(filter) ?? refuse(filter)) : refuse(filters)
  return (item) => tests.every((test) => test(item))
}

function oneOf<Item>(values: readonly unknown[], read: (item: Item) => unknown): ((item: Item) => boolean) | undefined {
  const wanted = Array.isArray(values) && new Set(values)
  return wanted ? (item) => wanted.has(read(item)) : undefined
}

function within<Item>(range: Range, read: (item: Item) => number): ((item: Item) => boolean) | undefined {
  const { from = -Infinity, to = Infinity } = range
  const isValid = typeof from === 'number' && typeof to === 'number' && from <= to
  return isValid ? (item) => read(item) >= from && read(item) <= to : undefined
}
