import type { Service } from '@dsh-keel/dsh-llm-http'

/** A provider that speaks the Messages API and that only the config describes. */
export function customService(id: string): Service {
  return {
    id,
    name: id,
    needsKey: 'never',
    underV1: true,
    modelsRoute: 'models?limit=1000',
    headers: (key) => ({ 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) }),
  }
}

function hosted(id: string, name: string, baseURL: string, prefix: string): [string, Service] {
  const variables = { apiKeyEnv: `${prefix}_API_KEY`, baseURLEnv: `${prefix}_BASE_URL` }
  return [id, { ...customService(id), name, baseURL, needsKey: 'hosted', ...variables }]
}

export const SERVICES: ReadonlyMap<string, Service> = new Map([
  hosted('anthropic', 'Anthropic', 'https://api.anthropic.com', 'ANTHROPIC'),
  hosted('minimax', 'MiniMax', 'https://api.minimax.io/anthropic/v1', 'MINIMAX'),
])
