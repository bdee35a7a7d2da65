// Writes a history in the AI SDK's form, after the same repairs that the built-in adapters make.
import type { LanguageModelV3Message, LanguageModelV3Prompt, SharedV3ProviderMetadata } from '@ai-sdk/provider'
import { textOf, type GenerateOptions, type Message } from '@dsh-keel/dsh-llm'
import {
  toExchange,
  type Call,
  type CallIds,
  type Exchange,
  type ImageSupport,
  type Part,
} from '@dsh-keel/dsh-llm-http'

/** A reply's `replayState`: what the library attached to each of its blocks, such as signatures, in order. */
export interface ReplayState {
  metadata: SharedV3ProviderMetadata[]
}

/** Each library reads the mark that is under its own name. */
const CACHE_MARK = { bedrock: { cachePoint: { type: 'default' } }, anthropic: { cacheControl: { type: 'ephemeral' } } }

export function toPrompt(options: GenerateOptions, ids: CallIds, images: ImageSupport): LanguageModelV3Prompt {
  const { system, messages, provider, model } = options
  const groups: Message[][] = []
  for (const message of messages) {
    if (message.role === 'assistant' || groups.length === 0) groups.push([])
    groups.at(-1)!.push(message)
  }
  const metadataOf = ({ source }: Message): ReplayState['metadata'] => {
    const isOwn = source.kind === 'model' && source.provider === provider && source.model === model
    return (isOwn && (source.replayState as ReplayState | undefined)?.metadata) || []
  }
  const prompt: LanguageModelV3Prompt = [
    ...(system ? [{ role: 'system' as const, content: system.toWellFormed() }] : []),
    ...groups.flatMap((group) => toMessages(toExchange(group, ids, images), metadataOf(group[0]!))),
  ]
  // Claude caches only what is marked, and other models refuse the mark.
  const isMarked = (index: number): boolean => index === prompt.length - 1 || prompt[index]!.role === 'system'
  if (!model.includes('claude')) return prompt
  return prompt.map((message, index) => (isMarked(index) ? { ...message, providerOptions: CACHE_MARK } : message))
}

type Said = Extract<LanguageModelV3Message, { role: 'assistant' }>['content']

function toMessages(
  { assistant, calls, inputs }: Exchange,
  metadata: ReplayState['metadata'],
): LanguageModelV3Message[] {
  const blocks = (assistant?.blocks ?? []).flatMap((block, index): Said => {
    const providerOptions = metadata[index]
    if (block.type === 'call') {
      return [
        {
          type: 'tool-call',
          toolCallId: block.id,
          toolName: block.name,
          input: JSON.parse(block.arguments),
          providerOptions,
        },
      ]
    }
    const isWanted =
      block.type === 'text' ? block.text.trim() : providerOptions && Object.keys(providerOptions).length > 0
    return isWanted ? [{ type: block.type, text: block.text.toWellFormed(), providerOptions }] : []
  })
  // A message may not end with reasoning, as one that hit the output limit does.
  const said = blocks.slice(0, blocks.findLastIndex(({ type }) => type !== 'reasoning') + 1)
  return [
    ...(said.length > 0 ? [{ role: 'assistant' as const, content: said }] : []),
    ...(calls.length > 0 ? [{ role: 'tool' as const, content: calls.map(toResult) }] : []),
    ...inputs.map((parts) => ({ role: 'user' as const, content: parts.map((part) => toPart(part, 'file')) })),
  ]
}

function toResult({ id, name, result, isError }: Call): Extract<Said[number], { type: 'tool-result' }> {
  const texts = result.filter((part) => part.type === 'text')
  const output =
    isError || texts.length === result.length
      ? ({ type: isError ? 'error-text' : 'text', value: textOf(texts, '\n').toWellFormed() || '(no output)' } as const)
      : ({ type: 'content', value: result.map((part) => toPart(part, 'image-data')) } as const)
  return { type: 'tool-result', toolCallId: id, toolName: name, output }
}

function toPart<Type extends string>(
  part: Part,
  imageType: Type,
): { type: 'text'; text: string } | { type: Type; data: string; mediaType: string } {
  return part.type === 'text' ? { type: 'text', text: part.text.toWellFormed() } : { ...part, type: imageType }
}
