export * from './atomic/lock.ts'
export * from './atomic/process-tag.ts'
export * from './atomic/write.ts'
