import { HarnessError } from './errors.ts'

export type JsonValue = null | boolean | number | string | JsonValue[] | { [key: string]: JsonValue }

/** Deepest nesting that {@link snapshotJson} accepts. It also stops cycles. */
export const MAX_JSON_DEPTH = 256

/** Results of {@link snapshotJson}. They are immutable, so a later snapshot shares them. */
const snapshots = new WeakMap<object, number>()

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/**
 * A deeply frozen copy that survives a trip through JSON unchanged.
 * Properties that are `undefined` are left out, and lone surrogates become U+FFFD.
 * @throws HarnessError `NOT_JSON`, naming the place, for anything else that JSON would alter.
 */
export function snapshotJson<T>(value: T): T {
  const walk: Walk = { path: [], deepest: 0 }
  const copy = copyFrozen(value, walk)
  if (typeof copy === 'object' && copy !== null) snapshots.set(copy, walk.deepest)
  return copy as T
}

interface Walk {
  path: (string | number)[]
  deepest: number
}

function copyFrozen(value: unknown, walk: Walk): unknown {
  if (typeof value === 'string') return value.toWellFormed()
  if (typeof value === 'boolean' || value === null) return value
  if (typeof value === 'number' && Number.isFinite(value)) return value === 0 ? 0 : value
  if (typeof value !== 'object') throw notJson(walk, typeof value === 'number' ? `${value}` : typeof value)

  const sharedDepth = snapshots.get(value)
  walk.deepest = Math.max(walk.deepest, walk.path.length + (sharedDepth ?? 1))
  if (walk.deepest > MAX_JSON_DEPTH) throw notJson(walk, `circular, or nested more than ${MAX_JSON_DEPTH} levels deep`)
  if (sharedDepth !== undefined) return value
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
    for (const item of Object.freeze(value)) deepFreeze(item)
  } else if (!(value instanceof AbortSignal) && !ArrayBuffer.isView(value)) {
    Object.freeze(value)
    for (const key in value) deepFreeze(value[key])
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
