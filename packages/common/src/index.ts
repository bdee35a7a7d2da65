export * from './async.ts'
export * from './atomic-write.ts'
export type * from './awaitable.ts'
export * from './encoding.ts'
export * from './errors.ts'
export * from './files.ts'
export * from './ids.ts'
export * from './json.ts'
export * from './host/launch.ts'
export * from './host/places.ts'
export * from './scope/dispatcher.ts'
export * from './scope/registry.ts'
export * from './scope/scope.ts'
export * from './spill.ts'
export * from './suggest.ts'
export * from './text.ts'

/** A string that the type checker keeps apart from other strings. */
export type Branded<Name extends string> = string & { readonly __brand: Name }
