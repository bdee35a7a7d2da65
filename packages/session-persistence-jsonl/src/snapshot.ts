import { isRecord, randomUUID } from '@dsh-keel/dsh-common'
import type { SessionEvent, SessionHeader, StreamRecord } from '@dsh-keel/dsh-session'
import type { StoredSession } from '@dsh-keel/dsh-session/persistence'
import { encodeEvent, encodeHeader } from '@dsh-keel/dsh-session/log'

export type IdKind = 'session' | 'message' | 'approval' | 'workflow' | 'command' | 'rpc' | 'retry' | 'id'

export interface SnapshotOptions {
  /** Put `{{system}}` and `{{tools}}` for the prompt and the schemas. A replay then cannot compare them. */
  omitPrompt?: boolean
}

export interface SnapshotValues {
  cwd: string
  /** Called once for each `{{kind:n}}`. By default, a new random id. */
  id?(kind: IdKind, n: number): string
}

const NAME = String.raw`cwd|system|tools|(?:session|message|approval|workflow|command|rpc|retry|id):\d+`
/** Text that only looks like a placeholder gets one more backslash, as in `{{\cwd}}`. */
const PLACEHOLDER = String.raw`\{\{(\\*)(${NAME})\}\}`
/** The ids that the harness makes also turn up inside text, as when a subagent's result names its session. */
const SESSION_ID = 'session-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}'

const KIND_BY_KEY: ReadonlyMap<string, IdKind> = new Map([
  ['parentSession', 'session'],
  ['sessionId', 'session'],
  ['messageId', 'message'],
  ['workflowId', 'workflow'],
  ['commandId', 'command'],
  ['rpcId', 'rpc'],
  ['retryId', 'retry'],
  ['compactionId', 'id'],
])

/** The session as JSONL without what differs from run to run: times, generated ids and the workspace's path. */
export function toSnapshot({ meta, events }: StoredSession, { omitPrompt = false }: SnapshotOptions = {}): string {
  const placeholders = new Map<IdKind, Map<string, string>>()
  const placeholder = (kind: IdKind, id: string): string => {
    const known = placeholders.get(kind) ?? placeholders.set(kind, new Map()).get(kind)!
    if (!known.has(id)) known.set(id, `{{${kind}:${known.size + 1}}}`)
    return known.get(id)!
  }
  const volatile = new RegExp(`${PLACEHOLDER}|(${SESSION_ID})|${workspacePattern(meta.cwd)}`, 'g')
  const scrubText = (text: string): string =>
    text.replace(volatile, (_, escapes?: string, name?: string, sessionId?: string) => {
      if (name) return `{{\\${escapes}${name}}}`
      return sessionId ? placeholder('session', sessionId) : '{{cwd}}'
    })
  const scrub = <T>(value: T, ownId?: IdKind): T =>
    mapStrings(value, (text, key, holder) => {
      const isMessage = 'role' in holder && 'content' in holder
      const kind = key !== 'id' ? KIND_BY_KEY.get(key) : isMessage ? 'message' : holder === value ? ownId : undefined
      return kind && text ? placeholder(kind, text) : scrubText(text)
    })

  const header = { ...scrub(meta, 'session'), createdAt: 0, ...(meta.cwd !== undefined && { cwd: '{{cwd}}' }) }
  const lines = events.map(({ seq: _seq, time: _time, ...event }) => {
    const data = scrub(withoutTimes(event as SessionEvent), event.type.startsWith('approval/') ? 'approval' : undefined)
    const scrubbed = { ...event, data } as SessionEvent
    return encodeEvent(omitPrompt ? withoutPrompt(scrubbed) : scrubbed)
  })
  return encodeHeader(header) + lines.join('')
}

/**
 * Puts values in the place of a snapshot's placeholders, and restores text that only looked like one.
 * `{{system}}` and `{{tools}}` stay, since the snapshot does not hold what they stand for.
 */
export function fillSnapshot({ meta, events }: StoredSession, { cwd, id = randomId }: SnapshotValues): StoredSession {
  const values = new Map([['cwd', cwd]])
  const pattern = new RegExp(PLACEHOLDER, 'g')
  const fillText = (text: string): string =>
    text.replace(pattern, (whole, escapes: string, name: string) => {
      if (escapes) return `{{${escapes.slice(1)}${name}}}`
      const [kind, n] = name.split(':')
      if (n && !values.has(name)) values.set(name, id(kind as IdKind, Number(n)))
      return values.get(name) ?? whole
    })
  return { meta: mapStrings<SessionHeader>(meta, fillText), events: mapStrings(events, fillText) }
}

function randomId(kind: IdKind): string {
  return kind === 'session' ? `session-${randomUUID()}` : randomUUID()
}

/** Matches the folder as a whole path or the start of one: `/work` in `/work/a`, but not in `/worker` or `/b/work`. */
function workspacePattern(cwd: string | undefined): string {
  if (!cwd || cwd === '/') return '(?!)'
  const literal = cwd.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  // In the arguments of a call, which are JSON text, a line break before the path is a backslash and an n.
  return String.raw`(?:(?<![\w.-])|(?<=\\[nt]))${literal}(?![\w-]|\.\w)`
}

function withoutTimes({ type, data }: SessionEvent): unknown {
  if (!isRecord(data)) return data
  const { stream, entries, trace } = data as Record<string, unknown>
  if (type.startsWith('assistant/') && Array.isArray(stream)) return { ...data, stream: stream.map(steadyRecord) }
  if (type === 'llm/retry') return { ...data, delayMs: 0 }
  const untimed = (list: object[]): object[] => list.map((entry) => ({ ...entry, ms: 0 }))
  if ((type as string) === 'tool/trace' && Array.isArray(entries)) return { ...data, entries: untimed(entries) }
  if (type === 'tool/ptc-dispatch' && Array.isArray(trace)) return { ...data, trace: untimed(trace) }
  return data
}

/** Where a stream was cut into deltas is chance, and a cut could hide a path or a placeholder. */
function steadyRecord(record: StreamRecord): StreamRecord {
  if (record.type === 'chunk') return { ...record, time: 0 }
  if (record.type === 'tool-call-chunks') return { ...record, time0: 0, dt: [], args: [record.args.join('')] }
  return { ...record, time0: 0, dt: [], texts: [record.texts.join('')] }
}

function withoutPrompt(event: SessionEvent): SessionEvent {
  if (event.type === 'request/header' && event.data.header.tools) {
    return { ...event, data: { ...event.data, header: { ...event.data.header, tools: '{{tools}}' as never } } }
  }
  if (event.type !== 'system/message' || event.data.message.content.length === 0) return event
  const message = { ...event.data.message, content: [{ type: 'text' as const, text: '{{system}}' }] }
  return { ...event, data: { ...event.data, message } }
}

type StringMapper = (text: string, key: string, holder: object) => string

/** A copy of a JSON value with every string mapped, keys included. */
function mapStrings<T>(value: T, map: StringMapper, key = '', holder: object = {}): T {
  if (typeof value === 'string') return map(value, key, holder) as T
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, map)) as T
  if (!isRecord(value)) return value
  const entries = Object.entries(value).map(([name, item]) => [map(name, '', {}), mapStrings(item, map, name, value)])
  return Object.fromEntries(entries) as T
}
