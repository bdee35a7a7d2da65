export * from './approval.ts'
export * from './models.ts'
