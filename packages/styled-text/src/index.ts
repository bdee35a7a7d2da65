export { OutputTail, renderOutput } from './output.ts'
export type * from './types.ts'
