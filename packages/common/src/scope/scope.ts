import { Context } from '@deepseek-ai/cordis'

const SCOPE = Symbol.for('dsh.scope')
const REPLACEABLE_NAMES = Symbol.for('dsh.replaceableNames')
const PLUGIN_NAME = Symbol.for('dsh.pluginName')

/** The agent package merges `agent: Agent` into this, so that packages below it can name the type. */
export interface ScopeTypes {}

/** What a registration can be limited to: an agent. */
export type Scope = ScopeTypes extends { agent: infer Agent } ? Agent : object

/** A child context whose registrations and listeners affect only `scope`. */
export function withScope(ctx: Context, scope: Scope): Context {
  return ctx.extend({ [SCOPE]: scope })
}

export function scopeOf(ctx: Context): Scope | undefined {
  return Reflect.get(ctx, SCOPE)
}

/** A child context whose plugins go by `name` in diagnostics. The loader names each row this way. */
export function withPluginName(ctx: Context, name: string): Context {
  return ctx.extend({ [PLUGIN_NAME]: name })
}

/** The name to blame or credit for something registered through `ctx`. */
export function pluginNameOf(ctx: Context): string {
  return Reflect.get(ctx, PLUGIN_NAME) ?? ctx.fiber.name
}

/**
 * A child context whose provider and command names go to any other plugin that asks for them. The loader gives it to
 * stock rows that upstream lacks, since plugins written for upstream take those names to be free.
 */
export function withReplaceableNames(ctx: Context): Context {
  return ctx.extend({ [REPLACEABLE_NAMES]: true })
}

export function hasReplaceableNames(ctx: Context): boolean {
  return Reflect.get(ctx, REPLACEABLE_NAMES) === true
}

/**
 * The service behind a context's proxy, whose calls are many times cheaper. It no longer knows who calls it,
 * so use it on hot paths to read, and never to register.
 */
export function direct<T extends object>(service: T): T {
  return (Reflect.get(service, Symbol.for('cordis.original')) as T | undefined) ?? service
}

/** The state of a plugin that has loaded and is not being unloaded. */
const ACTIVE = 2
const serviceTables = new WeakMap<Context, { keys: Record<string, symbol>; store: Context['reflect']['store'] }>()

/**
 * The same as `direct(ctx.get(name))`, for code that runs in every step. Each `ctx.get` or `ctx.name` captures a stack
 * trace and makes proxies, which came to a seventh of the benchmark's `steps 2000`.
 */
export function peek<Name extends string & keyof Context>(ctx: Context, name: Name): Context[Name] | undefined
export function peek(ctx: Context, name: string): unknown
export function peek(ctx: Context, name: string): unknown {
  let table = serviceTables.get(ctx)
  if (!table) serviceTables.set(ctx, (table = { keys: ctx[Context.isolate], store: direct(ctx.reflect).store }))
  const provided = table.store[table.keys[name]!]
  return provided?.fiber.state === ACTIVE ? provided.value : undefined
}
