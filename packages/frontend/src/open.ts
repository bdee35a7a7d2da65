import type { Context } from '@deepseek-ai/cordis'
import type { AgentHandle } from '@dsh-keel/dsh-agent'

// PLACEHOLDER: only new sessions so far.
export interface SessionRequest {}

export function takeSessionFlags(args: readonly string[]): { request: SessionRequest; rest: string[] } {
  return { request: {}, rest: [...args] }
}

export function continuesSession(_request: SessionRequest): boolean {
  return false
}

export function openAgent(ctx: Context, _request: SessionRequest): Promise<AgentHandle> {
  return ctx.agents.create()
}
