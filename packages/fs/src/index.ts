export * from './error.ts'
export * from './file-system.ts'
export { FileSystem as default } from './file-system.ts'
export * from './types.ts'
