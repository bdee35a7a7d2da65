export * from './inspect.ts'
export * from './view.ts'
