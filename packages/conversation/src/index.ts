export * from './approval.ts'
export * from './flags.ts'
export * from './models.ts'
export * from './open.ts'
