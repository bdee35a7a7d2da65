import { bearer, type Service } from '@dsh-keel/dsh-llm-http'

/** A kind of OpenAI-compatible server. */
export interface Server extends Service {
  /** Its `/models` states context windows, so it is worth asking even for a named model. */
  listsWindows?: boolean
}

/** A provider that only the config describes. */
export function customServer(name: string): Server {
  return { name, needsKey: 'never', underV1: true, headers: bearer }
}

function server(name: string, baseURL: string, variablePrefix: string, rest?: Partial<Server>): Server {
  const variables = { apiKeyEnv: `${variablePrefix}_API_KEY`, baseURLEnv: `${variablePrefix}_BASE_URL` }
  return { ...customServer(name), baseURL, ...variables, ...rest }
}

export const SERVERS: ReadonlyMap<string, Server> = new Map([
  // Not "OpenAI": `--base-url` alone selects this provider for any server.
  ['openai', server('openai', 'https://api.openai.com/v1', 'OPENAI', { needsKey: 'hosted' })],
  [
    'openrouter',
    server('OpenRouter', 'https://openrouter.ai/api/v1', 'OPENROUTER', { needsKey: 'hosted', listsWindows: true }),
  ],
  ['ollama', server('Ollama', 'http://127.0.0.1:11434/v1', 'OLLAMA')],
  ['vllm', server('vLLM', 'http://127.0.0.1:8000/v1', 'VLLM', { listsWindows: true })],
  ['llama.cpp', server('llama.cpp', 'http://127.0.0.1:8080/v1', 'LLAMA', { listsWindows: true })],
])
