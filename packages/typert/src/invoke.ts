// Carries out one remote call. How it arrived, and who may make it, is the server's business.
import type { Context } from '@deepseek-ai/cordis'
import { errorCode, errorMessage, HarnessError, isRecord } from '@dsh-keel/dsh-common'
import type { Codec, Invocation, InvocationParameter } from './index.ts'
import { remoteMethods, TypertLookupFailure, type RemoteBinding } from './protocol.ts'

export interface RemoteCall {
  namespace: string
  method: string
  args: Record<string, unknown>
  signal: AbortSignal
  /** Finds the `agent` or `session` of an id. By default only those that are open are found. */
  lookUp?(kind: string, id: string): unknown
}

export type RemoteResult =
  | { ok: true; value: unknown }
  | { ok: false; error: { code: string; message: string; details: object } }

const LOOKUPS = ['agent', 'session']
const UNCHECKED: Codec = { mode: 'src-json' }

/** Reaches only a method that a plugin declared to `ctx.typert` or marked with `@Remote`. It never rejects. */
export async function invokeRemote(ctx: Context, call: RemoteCall): Promise<RemoteResult> {
  try {
    return { ok: true, value: await invoke(ctx, call) }
  } catch (error) {
    const own = error instanceof TypertLookupFailure && isRecord(error.failure) && error.failure
    return {
      ok: false,
      error: { code: errorCode(error) ?? 'internal', message: errorMessage(error), details: {}, ...own },
    }
  }
}

async function invoke(ctx: Context, call: RemoteCall): Promise<unknown> {
  const { args, signal, lookUp = (kind, id) => ctx.get(`${kind}s`)?.get(id) } = call
  const endpoint = `${call.namespace}/${call.method}`
  const declared = ctx.get('typert')?.local.get(endpoint) ?? markedMethod(ctx, call)
  if (!declared) throw new HarnessError(`No plugin offers ${endpoint}.`, 'not-found')
  const { invocation, parameters, cancellation, implementation = declared.method } = declared

  const find = async (kind: string, id: unknown): Promise<{ ctx: Context }> => {
    const found = LOOKUPS.includes(kind) && typeof id === 'string' && (await lookUp(kind, id))
    if (found) return found as { ctx: Context }
    throw new HarnessError(`${endpoint} needs the id of an open ${kind}.`, 'session-not-found')
  }
  const values: unknown[] = []
  for (const { wire, source, lookup = '', codec } of parameters) {
    const value = decode(
      codec,
      Object.hasOwn(args, wire) ? args[wire] : undefined,
      `"${wire}" of ${endpoint}`,
      'bad-request',
    )
    values.push(source === 'lookup' ? await find(lookup, value) : value)
  }
  const scope: Context =
    invocation.kind === 'context'
      ? (await find(invocation.context, args[invocation.wire ?? `${invocation.context}Id`])).ctx
      : ctx
  const service = scope.get(declared.service)
  if (typeof service?.[implementation] !== 'function')
    throw new HarnessError(`${endpoint} is not running.`, 'not-found')
  const result: unknown = await service[implementation](...values, ...(cancellation ? [signal] : []))
  return decode(declared.result, result, `The result of ${endpoint}`, 'internal')
}

function decode(codec: Codec, value: unknown, what: string, code: string): unknown {
  try {
    return codec.mode === 'strict' ? codec.schema.parse(value) : value
  } catch (cause) {
    throw new HarnessError(`${what} is not valid: ${errorMessage(cause)}`, code, { cause })
  }
}

/** A marked method has no declaration, so the names of its parameters are read from its source. */
function markedMethod(ctx: Context, { namespace, method }: RemoteCall): Invocation | undefined {
  for (const [key, { type }] of Object.entries(ctx.reflect.props)) {
    const service = type === 'service' ? ctx.get(key) : undefined
    if ((service?.typertRemote as RemoteBinding | undefined)?.namespace !== namespace) continue
    const mark = remoteMethods(service).find((one) => (one.exportName ?? one.method) === method)
    if (!mark) continue
    const list = /\(([^)]*)\)/.exec(String(Object.getPrototypeOf(service)[mark.method]))?.[1] ?? ''
    const names = list.split(',').flatMap((part) => /^\s*([\w$]+)/.exec(part)?.[1] ?? [])
    const cancellation = names.at(-1) === 'signal' ? { parameter: names.pop()! } : undefined
    const parameters = names.map((name): InvocationParameter =>
      LOOKUPS.includes(name)
        ? { name, wire: `${name}Id`, source: 'lookup', lookup: name, codec: UNCHECKED }
        : { name, wire: name, source: 'json', codec: UNCHECKED },
    )
    const { invocation, method: implementation } = mark
    const id = `${namespace}/${method}`
    return {
      id,
      service: key,
      namespace,
      method,
      implementation,
      invocation,
      parameters,
      cancellation,
      result: UNCHECKED,
    }
  }
  return undefined
}
