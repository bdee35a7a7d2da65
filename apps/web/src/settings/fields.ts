// Turns a namespace of settings into the fields of a form. The page gets only these, and never a secret's value.
import { isRecord, sameJson } from '@dsh-keel/dsh-common'
import type { SettingsDescriptor } from '@dsh-keel/dsh-settings'
import type { Field, Form } from './protocol.ts'

/** One schema in schemastery's JSON, where others are named by their number. */
interface SchemaNode {
  type: string
  meta?: { role?: string; hidden?: boolean; description?: Field['description']; min?: number; max?: number }
  dict?: Record<string, number>
  list?: number[]
  inner?: number
  value?: unknown
}

/** Many plugins do not mark their keys as secret, so the name of a text counts too. */
const SECRET_NAME = /(?:(?:api|access|private|secret)[-_]?key|token|secret|password)s?$/i
/** A schema may refer to itself. Below this depth, a value is edited as JSON. */
const MAX_DEPTH = 5

/** The form, and the texts that it leaves out because they are secret. `described` must not have been redacted. */
export function formOf(described: SettingsDescriptor): { form: Form; secrets: string[] } {
  const { ns, revision, applies, row } = described
  const { uid, refs } = (described.schema ?? { uid: 0, refs: {} }) as { uid: number; refs: Record<number, SchemaNode> }
  const secrets: string[] = []

  /** The schemas that a value may have to fit, with unions and wrappers opened. */
  const branchesOf = (ids: readonly (number | undefined)[]): SchemaNode[] => {
    const found = new Set(ids.flatMap((id) => refs[id!] ?? []))
    for (const { type, list = [], inner } of found) {
      const within = type === 'union' || type === 'intersect' ? list : /transform|lazy/.test(type) ? [inner] : []
      for (const id of within) if (refs[id!]) found.add(refs[id!]!)
    }
    return [...found]
  }
  const below = (nodes: SchemaNode[], key: string): SchemaNode[] =>
    branchesOf(
      nodes.map(({ type, dict, list, inner }) =>
        type === 'tuple' ? list?.[Number(key)] : (dict?.[key] ?? (/dict|array/.test(type) ? inner : undefined)),
      ),
    )
  const isSecret = (nodes: SchemaNode[], key = '', value?: unknown): boolean =>
    nodes.some(({ meta }) => meta?.role === 'secret') ||
    (SECRET_NAME.test(key) && (textsIn(value).length > 0 || nodes.some(({ type }) => type === 'string')))
  const secretsIn = (nodes: SchemaNode[], value: unknown, key?: string): string[] => {
    if (isSecret(nodes, key, value)) return textsIn(value)
    return entriesOf(value).flatMap(([name, item]) => secretsIn(below(nodes, name), item, name))
  }

  const fieldsAt = (nodes: SchemaNode[], path: string[], value: unknown, user: unknown): Field[] => {
    if (nodes[0]?.meta?.hidden) return []
    const meta = Object.assign({}, ...nodes.map((node) => node.meta).reverse()) as NonNullable<SchemaNode['meta']>
    const kinds = nodes.filter(({ type }) => !/union|intersect|transform|lazy/.test(type))
    const isAll = (type: string, among = kinds): boolean =>
      among.length > 0 && among.every((node) => node.type === type)
    const field = { path, description: nodes[0]?.meta?.description, isSaved: user !== undefined }
    const children = (keys: string[]): Field[] =>
      keys.flatMap((key) => fieldsAt(below(kinds, key), [...path, key], childOf(value, key), childOf(user, key)))

    if (isSecret(nodes, path.at(-1), value))
      return [{ ...field, kind: 'secret', isSet: textsIn(value).length > 0, isJson: !isAll('string') }]
    if (path.length < MAX_DEPTH && isAll('object'))
      return children([...new Set(kinds.flatMap(({ dict }) => Object.keys(dict ?? {})))])
    if (path.length < MAX_DEPTH && isAll('dict') && isAll('object', below(kinds, ''))) {
      const entries = Object.keys(isRecord(value) ? value : {}).map((key): Field => ({
        kind: 'entry',
        path: [...path, key],
        isSaved: childOf(user, key) !== undefined,
        fields: children([key]),
      }))
      return [{ ...field, kind: 'map', fields: entries }]
    }
    // Saving such a value whole would erase the secrets that the page has not seen.
    if (secretsIn(nodes, value).length > 0) return [{ ...field, kind: 'locked' }]
    if (isAll('const')) return [{ ...field, kind: 'choice', value, options: unique(kinds.map((node) => node.value)) }]
    if (isAll('boolean')) return [{ ...field, kind: 'boolean', value }]
    if (isAll('number')) return [{ ...field, kind: 'number', value, min: meta.min, max: meta.max }]
    if (isAll('string')) return [{ ...field, kind: meta.role === 'textarea' ? 'paragraph' : 'text', value }]
    const isLines =
      isAll('array') && isAll('string', below(kinds, '')) && !textsIn(value).some((text) => /\n|^\s|\s$/.test(text))
    return [{ ...field, kind: isLines ? 'lines' : 'json', value }]
  }

  const root = branchesOf([uid])
  for (const layer of [described.value, described.base, described.user]) secrets.push(...secretsIn(root, layer))
  const fields = fieldsAt(root, [], described.value, described.user)
  return { form: { ns, revision, applies, isBuiltIn: row === true, fields }, secrets }
}

function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === 'object' && value !== null ? Object.entries(value) : []
}

function childOf(value: unknown, key: string): unknown {
  return entriesOf(value).find(([name]) => name === key)?.[1]
}

/** Every text in a value that is not empty. */
function textsIn(value: unknown): string[] {
  return typeof value === 'string' ? [value].filter(Boolean) : entriesOf(value).flatMap(([, item]) => textsIn(item))
}

function unique(values: unknown[]): unknown[] {
  return values.filter((value, place) => values.findIndex((other) => sameJson(value, other)) === place)
}
