import type { Context } from '@deepseek-ai/cordis'
import type { Scope } from '@dsh-keel/dsh-common'
import type { Config } from './config.ts'

export interface ServerStatus {
  /** Its `headers`, `env` and `oauth` may hold secrets. */
  config: Config
  state: 'connected' | 'disconnected' | 'needs-login' | 'failed'
  error?: string
  protocolVersion?: string
  /** The names of its tools and of its slash commands. */
  tools: string[]
  prompts: string[]
  /** Connects again if it is not connected, as after a login. */
  reconnect(): Promise<void>
}

declare module '@deepseek-ai/cordis' {
  interface Events {
    /** Each server that `agent` can use adds itself to the list. */
    'keel/mcp-status'(list: ServerStatus[], agent: Scope | undefined): void
  }
}

/** The servers that every agent has, and those mounted for `agent` alone. */
export function serverStatuses(ctx: Context, agent?: Scope): ServerStatus[] {
  const list: ServerStatus[] = []
  ctx.emit('keel/mcp-status', list, agent)
  return list.sort((a, b) => a.config.serverName.localeCompare(b.config.serverName))
}
