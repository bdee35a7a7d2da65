import { join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { didYouMean, errorMessage, placesOf } from '@dsh-keel/dsh-common'
import { configLayers, isPolicyRow, labelOf, mergeLayers, type Overlay, type Row } from '../config/rows.ts'
import { isExpression, isMapping } from '../config/values.ts'
import { BootError, fail, type Origin, type Problem } from '../problems.ts'

/** What this file reads of a schemastery schema. */
interface Shape {
  readonly type?: string
  readonly dict?: Readonly<Record<string, Shape>>
  readonly inner?: Shape
  readonly list?: readonly Shape[]
}

type Path = readonly (string | number)[]

const within = (origin: Origin | string, path: Path): Origin | string =>
  typeof origin === 'string' ? origin : origin.at(...path)

/** Replaces each `!!js` in a value by its result. As in the kernel's loader, services are in scope by name. */
export function evaluate(value: unknown, ctx: Context, origin: Origin | string): unknown {
  if (Array.isArray(value)) return value.map((item, index) => evaluate(item, ctx, within(origin, [index])))
  if (isMapping(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, evaluate(item, ctx, within(origin, [key]))]),
    )
  }
  if (!isExpression(value)) return value
  try {
    const run = new Function('ctx', 'dshHomePath', 'process', 'with (ctx) return eval(arguments[3])')
    return run(ctx, homePathOf(ctx), processOf(ctx), value.__jsExpr)
  } catch (error) {
    return fail(origin, `The expression \`${value.__jsExpr.trim()}\` failed: ${errorMessage(error)}`, error)
  }
}

/** `dshHomePath` for the home of this context's host. */
export function homePathOf(ctx: Context): (...segments: string[]) => string {
  return (...segments) => join(placesOf(ctx).home, ...segments)
}

/** `process` as an expression sees it: with the host's folder and environment. */
function processOf(ctx: Context): NodeJS.Process {
  const { cwd, env } = placesOf(ctx)
  return new Proxy(process, {
    get: (real, key) => (key === 'cwd' ? () => cwd : key === 'env' ? env : Reflect.get(real, key)),
  })
}

/**
 * The config that a row's plugin receives, before its schema fills in defaults.
 * @param schema The plugin's `Config`. Keys that it does not declare are reported.
 * @throws BootError if a policy row has such a key.
 */
export function resolveConfig(row: Row, ctx: Context, schema: unknown, warn: (problem: Problem) => void): unknown {
  const layers = configLayers(row).map((layer) => ({ ...layer, config: evaluate(layer.config, ctx, layer.origin) }))
  const severity = isPolicyRow(row) ? 'error' : 'warning'
  const problems = layers.flatMap(({ config, origin }) =>
    unknownKeys(config, [(schema ?? {}) as Shape], []).map(({ path, known }): Problem => {
      const hint = didYouMean(String(path.at(-1)), known) || (known.length ? ` The keys are ${known.join(', ')}.` : '')
      const message = `Row "${labelOf(row)}" has no config key "${path.join('.')}".${hint}`
      return { severity, source: within(origin, path).toString(), message }
    }),
  )
  if (severity === 'error' && problems.length) throw new BootError(problems)
  problems.forEach(warn)
  return mergeLayers(row, layers)
}

/** Where the config value at `path` was written: the strongest layer that has it. */
export function sourceOfValue(row: Row, path: Path): string {
  const holds = ({ config }: Overlay): boolean =>
    path.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], config) !== undefined
  const layer = configLayers(row).findLast(holds)
  return (layer ? within(layer.origin, path) : (row.patched.config?.origin ?? row.origin)).toString()
}

/** A key counts as known if any branch of a union or intersection declares it. */
function unknownKeys(value: unknown, schemas: readonly Shape[], path: Path): { path: Path; known: string[] }[] {
  const shapes = schemas.flatMap(branches)
  if (shapes.some(({ type }) => type === undefined || type === 'any' || type === 'lazy')) return []
  const ofType = (wanted: string): Shape[] => shapes.filter(({ type }) => type === wanted)
  if (Array.isArray(value)) {
    const items = ofType('array').flatMap(({ inner }) => inner ?? [])
    return value.flatMap((item, index) => unknownKeys(item, items, [...path, index]))
  }
  const [objects, dicts] = [ofType('object'), ofType('dict')]
  if (!isMapping(value) || objects.length + dicts.length === 0) return []
  const known = [...new Set(objects.flatMap(({ dict = {} }) => Object.keys(dict)))]
  // Below the top, `Schema.object({})` is a common way to say "any map".
  if (path.length > 0 && known.length + dicts.length === 0) return []
  return Object.entries(value).flatMap(([key, item]) => {
    if (item === undefined) return []
    const declared = objects.flatMap(({ dict = {} }) => (Object.hasOwn(dict, key) ? [dict[key]!] : []))
    const inner = [...declared, ...dicts.flatMap((shape) => shape.inner ?? [])]
    return inner.length ? unknownKeys(item, inner, [...path, key]) : [{ path: [...path, key], known }]
  })
}

function branches(shape: Shape): Shape[] {
  if (shape.type === 'union' || shape.type === 'intersect') return (shape.list ?? []).flatMap(branches)
  return shape.type === 'transform' && shape.inner ? branches(shape.inner) : [shape]
}
