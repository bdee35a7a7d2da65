import { createHash } from 'node:crypto'
import { isRecord } from '@dsh-keel/dsh-common'

export type Protocol = 'deepseek' | 'openai' | 'responses' | 'anthropic'

export type Fields = Record<string, unknown>

/** A request's JSON body. The rules assume nothing about its shape. */
export type WireRequest = Fields

/** Records that a request breaks a rule. */
export type Reject = (rule: number, message: string) => void

export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {}
}

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fieldsOf) : []
}

/** The server freezes the bodies that it reads, and asks for their parts several times. */
const knownParts = new WeakMap<WireRequest, readonly string[]>()

/** A prompt as a cache sees it: the tools, the system prompt and each message, without cache marks. */
export function promptParts(request: WireRequest): readonly string[] {
  const { tools, system, input, messages = input } = request
  const parts = knownParts.get(request) ?? [tools ?? [], system ?? '', ...listOf(messages)].map(withoutMarks)
  if (Object.isFrozen(request)) knownParts.set(request, parts)
  return parts
}

function withoutMarks(part: unknown): string {
  // A replacer makes `stringify` several times slower, and few parts have a mark.
  const json = JSON.stringify(part)
  if (!json.includes('"cache_control"')) return json
  return JSON.stringify(part, (key, value: unknown) => (key === 'cache_control' ? undefined : value))
}

/** The server's tokenizer: four characters of JSON a token. */
export function countTokens(parts: readonly string[]): number {
  return Math.ceil(parts.reduce((sum, part) => sum + part.length, 0) / 4)
}

/** Whether `next` starts with the tools, system prompt and messages of `previous`, apart from cache marks. */
export function extendsRequest(previous: WireRequest, next: WireRequest): boolean {
  const parts = promptParts(next)
  return promptParts(previous).every((part, index) => part === parts[index])
}

export function digest(...parts: string[]): string {
  return createHash('sha256').update(parts.join('\n')).digest('hex').slice(0, 16)
}

/** The signature that the server gives to thinking in its reply to `request`: one half for the text, one for the prompt. */
export function signThinking(thinking: string, request: WireRequest): string {
  return `${digest(thinking)}.${digest(...promptParts(request))}`
}
