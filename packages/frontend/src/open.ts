export { openAgent, type OpenAgentOptions } from './open/agent.ts'
export { continuesSession, type SessionRequest, takeSessionFlags } from './open/flags.ts'
