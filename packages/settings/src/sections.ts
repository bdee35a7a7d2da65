// Changes to plain JSON. Each function returns a new value, and treats `__proto__` as any other key.
import { isRecord } from '@dsh-keel/dsh-common'
import type { Section, SettingsOperation } from './types.ts'

export function childOf(value: unknown, key: string): unknown {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined
}

/** Merges maps key by key. Anything else in `over`, a list included, replaces what is under it. */
export function merge(under: unknown, over: unknown): unknown {
  if (!isRecord(under) || !isRecord(over)) return over === undefined ? under : over
  const merged = Object.entries(over).map(([key, value]) => [key, merge(childOf(under, key), value)])
  return { ...under, ...Object.fromEntries(merged) }
}

export function applyOperation(section: Section, operation: SettingsOperation): Section {
  const { op, path } = operation
  if ((op !== 'set' && op !== 'unset') || !Array.isArray(path) || path.some((key) => typeof key !== 'string'))
    throw new TypeError('A settings operation is { op: "set" or "unset", path: a list of keys, value }.')
  const changed = withValue(section, path, operation.op === 'set' ? operation.value : undefined)
  return (changed ?? {}) as Section
}

/** A copy with `value` at `path`, or without that entry if it is undefined. */
function withValue(holder: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value
  if (value === undefined && childOf(holder, key) === undefined) return holder
  const child = withValue(childOf(holder, key), rest, value)
  if (Array.isArray(holder) && /^\d+$/.test(key))
    return holder.toSpliced(Number(key), 1, ...(child === undefined ? [] : [child]))
  const copy = { ...(isRecord(holder) && holder), [key]: child }
  if (child === undefined) delete copy[key]
  return copy
}
