import type { GenerateOptions, StreamChunk } from '@dsh-keel/dsh-llm'
import type { ProviderClient } from '../http/client.ts'
import { requestBody, type Prompt } from '../wire/prompt.ts'
import { ResponsesDecoder } from './decoder.ts'

/** One Responses API request, which the provider is told not to store. Undefined `settings` are left out. */
export function streamResponses(
  client: ProviderClient,
  { model, signal }: GenerateOptions,
  prompt: Prompt,
  settings: object,
): AsyncIterable<StreamChunk> {
  const system = prompt.system ? { type: 'message', role: 'system', content: prompt.system } : undefined
  const body = requestBody({ model, stream: true, store: false, ...settings }, prompt, system, 'input')
  return client.stream({ route: 'responses', model, body, signal }, new ResponsesDecoder(prompt))
}
