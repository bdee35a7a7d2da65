import Schema from '@deepseek-ai/schemastery'
import { HarnessError } from '@dsh-keel/dsh-common'

export const SERVER_NAME: RegExp = /^[A-Za-z0-9_-]{1,32}$/

export interface Config {
  serverName: string
  transport: 'stdio' | 'streamable-http' | 'sse'
  command?: string
  args: string[]
  env: Record<string, string>
  cwd?: string
  url?: string
  headers: Record<string, string>
  /** For a server whose sign-in does not register clients by itself. */
  oauth?: { clientId?: string; clientSecret?: string; callbackPort?: number; scope?: string }
  startupTimeoutMs: number
  toolCallTimeoutMs: number
  failOnStartupError: boolean
  reconnect: boolean | { enabled: boolean }
}

export const Config: Schema<Partial<Config>, Config> = Schema.object({
  serverName: Schema.string().pattern(SERVER_NAME).required(),
  transport: Schema.union(['stdio', 'streamable-http', 'sse']).default('stdio'),
  command: Schema.string(),
  args: Schema.array(Schema.string()),
  env: Schema.dict(Schema.string()).role('secret'),
  cwd: Schema.string(),
  url: Schema.string(),
  headers: Schema.dict(Schema.string()).role('secret'),
  oauth: Schema.object({
    clientId: Schema.string(),
    clientSecret: Schema.string(),
    callbackPort: Schema.natural().max(65_535),
    scope: Schema.string(),
  }),
  startupTimeoutMs: Schema.number().min(1).default(8000),
  toolCallTimeoutMs: Schema.number().min(1).default(60_000),
  failOnStartupError: Schema.boolean().default(false),
  reconnect: Schema.union([Schema.boolean(), Schema.object({ enabled: Schema.boolean().default(true) })]).default(true),
})

const STDIO_KEYS = ['command', 'args', 'env', 'cwd'] as const
const HTTP_KEYS = ['url', 'headers', 'oauth'] as const

/** Refuses the settings that the schema cannot: those that are missing from a transport, or belong to another. */
export function checkTransport(config: Config): void {
  const { serverName, transport, command, url = '' } = config
  const refuse = (problem: string): never => {
    throw new HarnessError(`MCP server "${serverName}" ${problem}.`, 'INVALID_CONFIG')
  }
  const [other, otherKeys] = transport === 'stdio' ? ['streamable-http', HTTP_KEYS] : ['stdio', STDIO_KEYS]
  // The schema fills in empty lists and maps.
  const stray = otherKeys.find((key) => Object.keys(config[key] ?? {}).length > 0)
  if (stray) refuse(`uses the transport ${transport}, and "${stray}" needs "transport: ${other}"`)
  if (transport === 'stdio') return void (command || refuse('needs a "command"'))
  const { protocol, username, password } = URL.parse(url) ?? {}
  if (protocol !== 'http:' && protocol !== 'https:') refuse('needs a "url" that starts with http:// or https://')
  if (username || password) refuse('has a login in its "url". Put it in "headers"')
}
