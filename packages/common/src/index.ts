export * from './async.ts'
export type * from './awaitable.ts'
export * from './errors.ts'
export * from './events.ts'
export * from './files.ts'
export * from './ids.ts'
export * from './json.ts'
export * from './launch.ts'
export * from './places.ts'
export * from './scope.ts'
export * from './spill.ts'
export * from './suggest.ts'
export * from './text.ts'

/** A string that the type checker keeps apart from other strings. */
export type Branded<Name extends string> = string & { readonly __brand: Name }
