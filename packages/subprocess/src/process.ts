// What a package that has no context imports. `ctx.subprocess` is built on the same code.
export * from './capture.ts'
export * from './child.ts'
export * from './executable.ts'
export * from './process-tree.ts'
export * from './spawn.ts'
export type * from './types.ts'
export * from './watchdog.ts'
