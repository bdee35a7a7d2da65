export { OutputTail, plainText, renderOutput } from './output.ts'
export type * from './types.ts'
