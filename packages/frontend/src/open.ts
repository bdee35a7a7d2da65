export { openAgent, type OpenAgentOptions, planFork } from './open/agent.ts'
export { continuesSession, type SessionRequest, takeSessionFlags } from './open/flags.ts'
