export * from './helpers.ts'
export * from './registry.ts'
export { AgentRegistry as default } from './registry.ts'
export * from './types.ts'
