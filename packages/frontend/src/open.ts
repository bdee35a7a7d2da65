export { openAgent, type OpenAgentOptions, planFork } from './open/agent.ts'
export {
  continuesSession,
  refuseUnknownFlag,
  SESSION_FLAGS,
  type SessionRequest,
  takeSessionFlags,
} from './open/flags.ts'
