// How a plugin marks the methods that a page may call. It needs no service.
import { Service, type Context } from '@deepseek-ai/cordis'

export interface RemoteBinding {
  readonly service: object
  readonly serviceKey: string
  readonly namespace: string
}

/** A `context` call runs on the service as the context of something, such as an agent, sees it. */
export type InvocationKind = { kind: 'direct' } | { kind: 'context'; context: string; wire?: string }

export interface RemoteMethod {
  readonly method: string
  readonly exportName?: string
  readonly invocation: InvocationKind
}

type MethodContext = Pick<ClassMethodDecoratorContext, 'name' | 'static' | 'private' | 'addInitializer'>
type MethodDecorator = (method: unknown, context: MethodContext) => void

/** By prototype, so a mark is found through the proxy that Cordis puts around a service. */
const marks = new WeakMap<object, Map<string, RemoteMethod>>()

/** Whether a name can be one part of `/api/NAMESPACE/METHOD`. */
export function isTypertRemoteSegment(name: string): boolean {
  return /^[\w$.-]+$/.test(name) && name !== '.' && name !== '..'
}

function segment(name: string): string {
  if (isTypertRemoteSegment(name)) return name
  throw new TypeError(`"${name}" cannot name a remote service or method. Use letters, digits and any of _ $ . -`)
}

export function bindTypertRemote(
  service: object,
  serviceKey: string,
  options: { namespace?: string } = {},
): RemoteBinding {
  return Object.freeze({ service, serviceKey, namespace: segment(options.namespace ?? serviceKey) })
}

/** A service whose marked methods a page may call. */
export abstract class TypertRemoteService extends Service {
  readonly typertRemote: RemoteBinding

  constructor(ctx: Context, serviceKey: string, options: { namespace?: string } = {}) {
    super(ctx, serviceKey)
    this.typertRemote = bindTypertRemote(this, serviceKey, options)
  }
}

/** Thrown by a lookup to give the caller an error of its own choice. */
export class TypertLookupFailure extends Error {
  readonly failure: unknown

  constructor(failure: unknown) {
    super('A lookup refused the id that it was given.')
    this.name = 'TypertLookupFailure'
    this.failure = failure
  }
}

/** Marks a method, as `@Remote` or as `@Remote('nameOnTheWire')`. */
export function Remote(method: unknown, context: MethodContext): void
export function Remote(exportName: string): MethodDecorator
export function Remote(first: unknown, context?: MethodContext): MethodDecorator | void {
  if (typeof first === 'string') return marker({ kind: 'direct' }, first)
  marker({ kind: 'direct' })(first, context!)
}

export function RemoteScope(key: string, exportName?: string): MethodDecorator {
  return marker({ kind: 'context', context: key }, exportName)
}

export function remoteMethods(service: object): RemoteMethod[] {
  return [...(marks.get(Object.getPrototypeOf(service))?.values() ?? [])]
}

function marker(invocation: InvocationKind, exportName?: string): MethodDecorator {
  if (exportName !== undefined) segment(exportName)
  return (_method, context) => {
    const { name: method } = context
    if (context.static || context.private || typeof method !== 'string')
      throw new TypeError('Only a public method of an instance can be remote.')
    context.addInitializer(function () {
      const prototype: object = Object.getPrototypeOf(this)
      const mark = { method, ...(exportName && exportName !== method && { exportName }), invocation }
      marks.set(prototype, (marks.get(prototype) ?? new Map()).set(method, mark))
    })
  }
}
