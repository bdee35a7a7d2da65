// A log checks only the events that a request is built from. In the others, a plugin can have put any JSON.

export type Fields = Record<string, unknown>

export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {}
}

/** Returns the value if it can be shown, and otherwise undefined. */
type Reader = (value: unknown) => unknown

const text: Reader = (value) => (typeof value === 'string' ? value : undefined)
const number: Reader = (value) => (typeof value === 'number' ? value : undefined)

/** An object that is of use only with all of these fields. */
function whole(fields: Record<string, Reader>): Reader {
  const checks = Object.entries(fields)
  return (value) => (checks.every(([name, read]) => read(fieldsOf(value)[name]) !== undefined) ? value : undefined)
}

function list(read: Reader): Reader {
  return (value) => (Array.isArray(value) ? value.filter((item) => read(item) !== undefined) : undefined)
}

const block: Reader = (value) => whole(fieldsOf(value).type === 'text' ? { text } : { type: text })(value)
const usage = whole({ inputTokens: number, outputTokens: number })

const SHOWN_FIELDS = new Map(
  Object.entries<Record<string, Reader>>({
    'session/title': { title: text },
    'todo/write': { todos: list(whole({ content: text, status: text })) },
    'command/run': { name: text, args: text },
    'command/done': { text },
    'tool/ptc-dispatch-start': { subCallId: text, parentCallId: text, name: text },
    'tool/ptc-dispatch': {
      subCallId: text,
      content: list(block),
      error: whole({ code: text }),
      owner: text,
      trace: list(whole({ stage: text, plugin: text, action: text, ms: number })),
    },
    'approval/asked': { id: text, toolName: text, reason: text },
    'approval/decided': { id: text, outcome: text },
    'approval/answered': { id: text, by: text, note: text, sessionScope: text, projectScope: text },
    'permission/preset': { preset: text },
    'sandbox/mode': { mode: text },
    'request/context': { provider: text, model: text, contextWindow: number },
    'llm/retry': { retry: number, maxRetries: number, delayMs: number, failure: whole({ message: text, code: text }) },
    'compaction/summary': { summary: list(block), shadowedTokenCount: number, provider: text, model: text, usage },
    'compaction/prune': { shadowedTokenCount: number },
    'compaction/end': { error: text },
    'prompt/parts': { parts: list(whole({ kind: text, name: text, hash: text })) },
  }),
)

/** An event's data without the fields that have the wrong type, which a view then treats as left out. */
export function showableData(type: string, data: unknown): Fields {
  const given = fieldsOf(data)
  const readers = SHOWN_FIELDS.get(type)
  if (!readers) return given
  const showable = { ...given }
  for (const [name, read] of Object.entries(readers)) if (name in given) showable[name] = read(given[name])
  return showable
}
