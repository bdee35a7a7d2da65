import { errorMessage, HarnessError } from './errors.ts'

export type JsonValue = null | boolean | number | string | JsonValue[] | { [key: string]: JsonValue }

/** Deepest nesting that {@link snapshotJson} accepts. It also stops cycles. */
export const MAX_JSON_DEPTH = 256

/** Results of {@link snapshotJson}. They are immutable, so a later snapshot shares them. */
const snapshots = new WeakMap<object, Extent>()

interface Extent {
  depth: number
  /** Of the strings and keys, with an allowance for every value. */
  chars: number
}

/** Enough for a number and its punctuation, at six bytes for each character that is counted. */
const CHARS_PER_VALUE = 6

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/**
 * Parses JSON that a person wrote. The parser's own message is withheld, since it may quote a secret.
 * @throws HarnessError `INVALID_CONFIG`, which names `source` and the line.
 */
export function parseSettingsJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    const position = /position (\d+)/.exec(errorMessage(error))?.[1]
    const line = position ? `:${text.slice(0, Number(position)).split('\n').length}` : ''
    const message = `${source}${line} is not valid JSON. Look for a comment, a stray comma or a wrong quote.`
    throw new HarnessError(message, 'INVALID_CONFIG')
  }
}

/**
 * A deeply frozen copy that survives a trip through JSON unchanged.
 * Properties that are `undefined` are left out, and lone surrogates become U+FFFD.
 * @throws HarnessError `NOT_JSON`, naming the place, for anything else that JSON would alter.
 */
export function snapshotJson<T>(value: T): T {
  const walk: Walk = { path: [], depth: 0, chars: 0 }
  const copy = copyFrozen(value, walk)
  if (typeof copy === 'object' && copy !== null) snapshots.set(copy, { depth: walk.depth, chars: walk.chars })
  return copy as T
}

/** Whether a value takes more than `maxBytes` as UTF-8 JSON. A snapshot that is well below is not serialised. */
export function exceedsJsonBytes(value: object, maxBytes: number): boolean {
  // No character takes more than the six bytes of an escape.
  if ((snapshots.get(value)?.chars ?? Infinity) * 6 <= maxBytes) return false
  return Buffer.byteLength(JSON.stringify(value)) > maxBytes
}

interface Walk extends Extent {
  path: (string | number)[]
}

function copyFrozen(value: unknown, walk: Walk): unknown {
  walk.chars += CHARS_PER_VALUE + (typeof value === 'string' ? value.length : 0)
  if (typeof value === 'string') return value.toWellFormed()
  if (typeof value === 'boolean' || value === null) return value
  if (typeof value === 'number' && Number.isFinite(value)) return value === 0 ? 0 : value
  if (typeof value !== 'object') throw notJson(walk, typeof value === 'number' ? `${value}` : typeof value)

  const shared = snapshots.get(value)
  walk.chars += shared?.chars ?? 0
  walk.depth = Math.max(walk.depth, walk.path.length + (shared?.depth ?? 1))
  if (walk.depth > MAX_JSON_DEPTH) throw notJson(walk, `circular, or nested more than ${MAX_JSON_DEPTH} levels deep`)
  if (shared) return value
  return Object.freeze(Array.isArray(value) ? copyArray(value, walk) : copyObject(value, walk))
}

function copyArray(items: unknown[], walk: Walk): unknown[] {
  const copy: unknown[] = []
  const level = walk.path.length
  for (let index = 0; index < items.length; index++) {
    walk.path[level] = index
    copy.push(copyFrozen(items[index], walk))
  }
  walk.path.length = level
  return copy
}

function copyObject(source: object, walk: Walk): object {
  const prototype: object | null = Object.getPrototypeOf(source)
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    throw notJson(walk, `an instance of ${prototype.constructor?.name || 'a class'}`)
  }
  const copy: Record<string, unknown> = {}
  for (const key of Object.keys(source)) {
    const item = (source as Record<string, unknown>)[key]
    if (item === undefined) continue
    walk.chars += key.length
    walk.path.push(key)
    const value = copyFrozen(item, walk)
    walk.path.pop()
    // Assigning `__proto__` would set the prototype and lose the key.
    if (key === '__proto__') Object.defineProperty(copy, key, { value, enumerable: true })
    else copy[key.toWellFormed()] = value
  }
  return copy
}

function notJson({ path }: Walk, what: string): HarnessError {
  const place = path.length === 0 ? 'the value' : `"${path.slice(0, 8).join('.')}"`
  return new HarnessError(`Not JSON: ${place} is ${what}.`, 'NOT_JSON')
}

/** Whether {@link snapshotJson} accepts the value. */
export function isJsonValue(value: unknown): value is JsonValue {
  try {
    snapshotJson(value)
    return true
  } catch {
    return false
  }
}

/** A copy that the caller may change, or undefined if {@link snapshotJson} refuses the value. */
export function snapshotJsonValue<T>(value: T): T | undefined {
  try {
    return structuredClone(snapshotJson(value))
  } catch {
    return undefined
  }
}

/** Freezes a tree in place. It skips frozen subtrees and abort signals, which must stay writable. */
export function deepFreeze<T>(value: T): T {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value
  if (Array.isArray(value)) {
    Object.freeze(value)
    for (let index = 0; index < value.length; index++) deepFreeze(value[index])
  } else if (
    Object.getPrototypeOf(value) === Object.prototype ||
    !(value instanceof AbortSignal || ArrayBuffer.isView(value))
  ) {
    Object.freeze(value)
    for (const key in value) if (typeof value[key] === 'object') deepFreeze(value[key])
  }
  return value
}

/** Structural equality of JSON values. Key order is ignored, and shared subtrees are not visited. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => sameJson(item, b[i]))
  if (!isRecord(a) || !isRecord(b)) return false
  for (const key in a) if (!sameJson(a[key], b[key])) return false
  for (const key in b) if (a[key] === undefined && b[key] !== undefined) return false
  return true
}
