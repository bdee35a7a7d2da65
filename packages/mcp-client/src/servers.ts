// The format of `.mcp.json`, which other agents and editors read too.
import { readFile } from 'node:fs/promises'
import type { Context } from '@deepseek-ai/cordis'
import {
  decodeSettings,
  didYouMean,
  errorCode,
  errorMessage,
  HarnessError,
  isRecord,
  parseSettingsJson,
} from '@dsh-keel/dsh-common'
import { checkTransport, Config, SERVER_NAME } from './config.ts'
import * as mcpClient from './index.ts'
import { publicServerName } from './names.ts'

export interface ServersFile {
  /** Each entry is unchecked until {@link toConfig} reads it. */
  mcpServers: Record<string, unknown>
}

export interface MountOptions {
  /** Where the entries come from, for messages. */
  source?: string
  /** The folder that stdio servers start in, unless they name one. */
  cwd?: string
  /** With this, `${NAME}` and `${NAME:-default}` are expanded. Without it, all text is literal. */
  env?: Readonly<Record<string, string | undefined>>
}

const TRANSPORTS: Readonly<Record<string, Config['transport']>> = {
  stdio: 'stdio',
  http: 'streamable-http',
  'streamable-http': 'streamable-http',
  sse: 'sse',
}
const KEYS = [
  'command',
  'args',
  'env',
  'cwd',
  'url',
  'headers',
  'oauth',
  'startupTimeoutMs',
  'toolCallTimeoutMs',
  'reconnect',
]

/** Parses the text of a `.mcp.json`. Its other keys are kept, so that it can be written back. */
export function parseServers(text: string, source: string): ServersFile {
  const json = text.trim() ? parseSettingsJson(text, source) : { mcpServers: {} }
  if (isRecord(json) && isRecord(json.mcpServers)) return { ...json, mcpServers: json.mcpServers }
  throw new HarnessError(`${source} must have the form {"mcpServers": {"NAME": {…}}}.`, 'INVALID_CONFIG')
}

/** A missing file has no servers. */
export async function readServersFile(path: string): Promise<ServersFile> {
  const bytes = await readFile(path).catch((error) =>
    errorCode(error) === 'ENOENT' ? new Uint8Array() : Promise.reject(error),
  )
  const { text, check } = decodeSettings(bytes, path)
  const file = parseServers(text, path)
  check(file)
  return file
}

/** One entry as the config of a row. @throws HarnessError `INVALID_CONFIG` */
export function toConfig(name: string, entry: unknown, { cwd, env }: MountOptions = {}): Config {
  const refuse = (problem: string): never => {
    throw new HarnessError(`MCP server "${name}" ${problem}.`, 'INVALID_CONFIG')
  }
  if (!isRecord(entry)) return refuse('must be an object with a "command" or a "url"')
  const expand = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(expand)
    if (isRecord(value)) return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, expand(inner)]))
    if (typeof value !== 'string' || !env) return value
    return value.replace(
      /\$\{(\w+)(?::-([^}]*))?\}/g,
      (_all, variable: string, fallback?: string) =>
        env[variable] || (fallback ?? env[variable] ?? refuse(`needs the variable ${variable}, which is not set`)),
    )
  }
  const type = String(entry.type ?? (entry.url ? 'http' : 'stdio'))
  const transport = Object.hasOwn(TRANSPORTS, type)
    ? TRANSPORTS[type]!
    : refuse(`has the type "${type}". Use stdio, http or sse`)
  const given = Object.fromEntries(KEYS.map((key) => [key, expand(entry[key])]))
  // People write ports and switches without quotes.
  const asText = (value: unknown): unknown =>
    typeof value === 'number' || typeof value === 'boolean' ? String(value) : value
  if (Array.isArray(given.args)) given.args = given.args.map(asText)
  if (isRecord(given.env))
    given.env = Object.fromEntries(Object.entries(given.env).map(([key, value]) => [key, asText(value)]))

  let config: Config
  try {
    const serverName = SERVER_NAME.test(name) ? name : publicServerName(name)
    config = Config({
      ...given,
      serverName,
      transport,
      ...(transport === 'stdio' && { cwd: (given.cwd as string) ?? cwd }),
    })
  } catch (error) {
    // The value is cut from the message, since it may be a secret.
    return refuse(`has a bad setting: ${errorMessage(error).replace(/ but got .*/s, '')}`)
  }
  checkTransport(config)
  return config
}

/**
 * Starts the servers of an `mcpServers` object side by side, and resolves once each has connected or been left out with
 * a warning. They end with `ctx`. Through `agent.ctx`, they are that agent's alone.
 */
export async function mountServers(
  ctx: Context,
  servers: ServersFile['mcpServers'],
  options: MountOptions = {},
): Promise<void> {
  const warn = (text: string): void => ctx.logger.warn('%s', options.source ? `${options.source}: ${text}` : text)
  const mounts = Object.entries(servers).map(async ([name, entry]) => {
    if (isRecord(entry) && entry.disabled === true) return
    for (const key of isRecord(entry) ? Object.keys(entry) : []) {
      if (![...KEYS, 'type', 'disabled', 'description'].includes(key))
        warn(`MCP server "${name}" has the key "${key}", which Keel does not use.${didYouMean(key, KEYS)}`)
    }
    try {
      await ctx.plugin(mcpClient, toConfig(name, entry, options))
    } catch (error) {
      warn(`${errorMessage(error)} Going on without it.`)
    }
  })
  await Promise.all(mounts)
}
