import { bearer, type CallIdStyle, type Service } from '@dsh-keel/dsh-llm-http'

/** A kind of OpenAI-compatible server. */
export interface Server extends Service {
  id: string
  /** Its models are served by the Responses API, and not by chat completions. */
  usesResponses?: boolean
  /** Its `/models` states context windows, so it is worth asking even for a named model. */
  listsWindows?: boolean
  callIds?: CallIdStyle
  /** It refuses a user message straight after a tool's result or another user message. */
  alternatesRoles?: boolean
  /** It refuses `stream_options`, and reports usage without being asked. */
  refusesStreamOptions?: boolean
  /** It refuses a call that has no thought signature. */
  needsSignatures?: boolean
}

/** A provider that only the config describes. */
export function customServer(id: string): Server {
  return { id, name: id, needsKey: 'never', underV1: true, headers: bearer }
}

function local(id: string, name: string, baseURL: string | undefined, prefix: string, rest?: Partial<Server>): Server {
  const variables = { apiKeyEnv: `${prefix}_API_KEY`, baseURLEnv: `${prefix}_BASE_URL` }
  return { ...customServer(id), name, baseURL, ...variables, ...rest }
}

function hosted(id: string, name: string, baseURL: string, prefix: string, rest?: Partial<Server>): Server {
  return local(id, name, baseURL, prefix, { needsKey: 'hosted', ...rest })
}

export const SERVERS: ReadonlyMap<string, Server> = new Map(
  [
    // Its name is not "OpenAI", since `--base-url` alone selects this provider for any server.
    hosted('openai', 'openai', 'https://api.openai.com/v1', 'OPENAI'),
    local('azure', 'Azure OpenAI', undefined, 'AZURE_OPENAI', {
      needsKey: 'always',
      usesResponses: true,
      defaultPath: '/openai/v1',
      headers: (key): Record<string, string> => (key ? { 'api-key': key } : {}),
    }),
    hosted('gemini', 'Gemini', 'https://generativelanguage.googleapis.com/v1beta/openai', 'GEMINI', {
      needsSignatures: true,
    }),
    hosted('xai', 'xAI', 'https://api.x.ai/v1', 'XAI', { usesResponses: true }),
    hosted('mistral', 'Mistral', 'https://api.mistral.ai/v1', 'MISTRAL', {
      callIds: 'mistral',
      alternatesRoles: true,
      refusesStreamOptions: true,
    }),
    hosted('groq', 'Groq', 'https://api.groq.com/openai/v1', 'GROQ'),
    hosted('kimi', 'Kimi', 'https://api.moonshot.ai/v1', 'MOONSHOT', { callIds: 'kimi' }),
    hosted('qwen', 'Qwen', 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1', 'DASHSCOPE'),
    hosted('zai', 'z.ai', 'https://api.z.ai/api/paas/v4', 'ZAI'),
    hosted('together', 'Together', 'https://api.together.ai/v1', 'TOGETHER'),
    hosted('openrouter', 'OpenRouter', 'https://openrouter.ai/api/v1', 'OPENROUTER', {
      listsWindows: true,
      keyRoute: 'key',
    }),
    local('ollama', 'Ollama', 'http://127.0.0.1:11434/v1', 'OLLAMA'),
    local('lmstudio', 'LM Studio', 'http://127.0.0.1:1234/v1', 'LMSTUDIO'),
    local('vllm', 'vLLM', 'http://127.0.0.1:8000/v1', 'VLLM', { listsWindows: true }),
    local('llama.cpp', 'llama.cpp', 'http://127.0.0.1:8080/v1', 'LLAMA', { listsWindows: true }),
  ].map((server) => [server.id, server]),
)
