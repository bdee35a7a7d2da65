import Schema from '@deepseek-ai/schemastery'

export interface Config {
  serverName: string
  transport: 'stdio' | 'streamable-http'
  command?: string
  args: string[]
  env: Record<string, string>
  cwd?: string
  url?: string
  headers: Record<string, string>
  startupTimeoutMs: number
  toolCallTimeoutMs: number
  failOnStartupError: boolean
  reconnect: boolean | { enabled: boolean }
}

export const Config: Schema<Partial<Config>, Config> = Schema.object({
  serverName: Schema.string()
    .pattern(/^[A-Za-z0-9_-]{1,32}$/)
    .required(),
  transport: Schema.union(['stdio', 'streamable-http']).default('stdio'),
  command: Schema.string(),
  args: Schema.array(Schema.string()),
  env: Schema.dict(Schema.string()),
  cwd: Schema.string(),
  url: Schema.string(),
  headers: Schema.dict(Schema.string()),
  startupTimeoutMs: Schema.number().min(1).default(8000),
  toolCallTimeoutMs: Schema.number().min(1).default(60_000),
  failOnStartupError: Schema.boolean().default(false),
  reconnect: Schema.union([Schema.boolean(), Schema.object({ enabled: Schema.boolean().default(true) })]).default(true),
})
