import type { GenerateOptions, StreamChunk } from '@dsh-keel/dsh-llm'
import type { ProviderClient } from '../http/client.ts'
import { requestBody, type Prompt } from '../wire/prompt.ts'
import { ChatDecoder } from './decoder.ts'
import { inParts } from './prompt.ts'

/** The headers of a service that takes its key as a bearer token. */
export function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {}
}

/** One chat-completions request. `settings` are the provider's own fields; undefined ones are left out. */
export function streamChat(
  client: ProviderClient,
  { model, signal }: GenerateOptions,
  prompt: Prompt,
  settings: object,
  cacheControl?: object,
): AsyncIterable<StreamChunk> {
  const fields = { model, stream: true, stream_options: { include_usage: true }, ...settings }
  const system = prompt.system ? { role: 'system', content: prompt.system } : undefined
  const body = requestBody(fields, prompt, system && cacheControl ? inParts(system, cacheControl) : system)
  return client.stream({ route: 'chat/completions', model, body, signal }, new ChatDecoder(prompt))
}
