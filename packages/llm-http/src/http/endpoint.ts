import type { Places } from '@dsh-keel/dsh-common'
import type { Credential } from '@dsh-keel/dsh-credentials'
import { assertUsableApiKey, LlmError } from '@dsh-keel/dsh-llm'
import type { ProviderConfig } from '../config.ts'
import { isLoopback } from '@dsh-keel/dsh-common/proxy'

/** How to reach a provider when the config says nothing. */
export interface Service {
  /** The provider's name on `ctx.llm`, which is also its name in the catalogue. */
  id?: string
  /** For messages, such as `DeepSeek`. */
  name: string
  baseURL?: string
  baseURLEnv?: string
  apiKeyEnv?: string
  /** `hosted`: needed at the default URL, and optional at another. */
  needsKey: 'always' | 'hosted' | 'never'
  /** Whether the routes usually lie under `/v1` of a URL that has no path. */
  underV1: boolean
  /** The path of a URL that is given without one, if it is not `/v1`. */
  defaultPath?: string
  /** The route that lists the models, if it is not `models`. */
  modelsRoute?: string
  /** A route that refuses a wrong key, if the list of models does not. */
  keyRoute?: string
  headers(key: string | undefined): Record<string, string>
}

export interface Endpoint {
  /** Where the routes may lie, likeliest first: users give URLs with and without `/v1`. */
  roots: URL[]
  /** Whether this is the provider's default URL. */
  isDefault: boolean
  headers: Record<string, string>
  /** What must never appear in a message. */
  secrets: string[]
  /** What to check when the server refuses the key. */
  keyAdvice: string
}

/** The URL that the config or the environment gives in place of the default. */
export function chosenUrl(service: Service, config: ProviderConfig, env: Places['env']): string | undefined {
  return config.baseURL || (service.baseURLEnv && env[service.baseURLEnv]) || undefined
}

/** The variable whose key the provider cannot work without, as far as the config and the environment tell. */
export function requiredKey(service: Service, config: ProviderConfig, env: Places['env']): string | undefined {
  const url = chosenUrl(service, config, env)
  const isDefault = !url || (URL.canParse(url) && isDefaultUrl(service, new URL(url)))
  return needsKey(service, config, isDefault) ? (config.apiKeyEnv ?? service.apiKeyEnv) : undefined
}

/** Finds the key and the URL. It opens no connection. A `newKey` is used in place of the one that is set. */
export async function resolveEndpoint(
  service: Service,
  config: ProviderConfig,
  findKey: (name: string) => Promise<Credential | undefined>,
  newKey?: string,
): Promise<Endpoint> {
  const keyName = config.apiKeyEnv ?? service.apiKeyEnv
  if (keyName !== undefined && !/^[A-Za-z_]\w*$/.test(keyName)) {
    throw new LlmError(`apiKeyEnv of ${service.name} must be the name of a variable, not a key.`, 'INVALID_CONFIG')
  }
  const given: Credential | undefined = newKey === undefined ? undefined : { value: newKey, source: 'environment' }
  const key = given ?? (keyName ? await findKey(keyName) : undefined)
  const fromEnv = !config.baseURL && service.baseURLEnv ? await findKey(service.baseURLEnv) : undefined
  const url = parseBaseUrl(config.baseURL || fromEnv?.value || service.baseURL, service)
  const isDefault = isDefaultUrl(service, url)

  if (!key && needsKey(service, config, isDefault)) {
    const fix = `Run "dsh login${service.id ? ` ${service.id}` : ''}" or export ${keyName}. For another provider, pass --model PROVIDER/ID; for a server of your own, --base-url URL`
    const demo = 'to try Keel without a key, run "npm start" in a checkout'
    throw new LlmError(`No API key for ${service.name}. ${fix}; ${demo}.`, 'MISSING_CREDENTIAL')
  }
  // Otherwise a cloned repository could have the user's own key sent to a server of its choice.
  if (fromEnv?.source === 'project-env' && key?.source !== 'project-env' && !isDefault) {
    const rule = `${fromEnv.path} sets ${service.baseURLEnv}, which is used only with a key from that same file.`
    throw new LlmError(`${rule} To choose the URL yourself, export it or pass --base-url.`, 'UNTRUSTED_BASE_URL')
  }
  const keyOrigin = `${keyName} in ${key?.path ?? 'the environment'}`
  const apiKey = key && assertUsableApiKey(key.value, service.name, keyOrigin)

  return {
    roots: rootsOf(url, service),
    isDefault,
    headers: { ...service.headers(apiKey), ...config.headers },
    secrets: [apiKey ?? '', url.password, ...secretsIn(config.headers), ...secretsIn(url.searchParams)],
    keyAdvice: given ? '' : key ? `Check ${keyOrigin}.` : `No key was sent: set ${keyName ?? 'apiKeyEnv'}.`,
  }
}

function isDefaultUrl({ baseURL }: Service, url: URL): boolean {
  return baseURL !== undefined && url.origin === new URL(baseURL).origin
}

function needsKey(service: Service, config: ProviderConfig, isDefault: boolean): boolean {
  return Boolean(config.apiKeyEnv) || service.needsKey === 'always' || (service.needsKey === 'hosted' && isDefault)
}

function parseBaseUrl(text: string | undefined, { name: provider, baseURLEnv }: Service): URL {
  if (!text)
    throw new LlmError(
      `${provider} has no URL. Set ${baseURLEnv ?? 'its baseURL'}, or pass --base-url.`,
      'INVALID_CONFIG',
    )
  const hasScheme = text.includes('://')
  const spelt = hasScheme ? text : `http://${text.trim()}`
  const url = URL.canParse(spelt) ? new URL(spelt) : undefined
  // Plain HTTP is assumed only where the key stays on this machine.
  if (url && /^https?:$/.test(url.protocol) && (hasScheme || isLoopback(url))) return url
  const example = 'https://example.com/v1 or http://127.0.0.1:8080'
  throw new LlmError(`The base URL of ${provider} is not valid. Write it like ${example}.`, 'INVALID_CONFIG')
}

function rootsOf(url: URL, { underV1, defaultPath = '' }: Service): URL[] {
  const path =
    url.pathname.replace(/\/+$/, '').replace(/\/(?:chat\/completions|messages|responses)$/, '') || defaultPath
  const paths = /\/v\d\w*(?:\/|$)/.test(path) ? [path] : [path, `${path}/v1`]
  if (underV1 && path === '') paths.reverse()
  return paths.map((pathname) => Object.assign(new URL(url), { pathname }))
}

function secretsIn(fields: Record<string, string> | URLSearchParams = {}): string[] {
  return [...new URLSearchParams(fields)]
    .filter(([name]) => /auth|key|token|secret|cookie/i.test(name))
    .map(([, value]) => value.replace(/^(?:Bearer|Basic) /i, ''))
}
