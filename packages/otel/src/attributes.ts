// Keel's requests, usage and messages in the terms of OpenTelemetry's GenAI conventions.
import type { ContentBlock, FinishReason, GenerateOptions, Message, TokenUsage } from '@dsh-keel/dsh-llm'
import type { Attributes } from '@opentelemetry/api'

/** Providers that the conventions know by another name. */
const PROVIDER_NAMES: ReadonlyMap<string, string> = new Map([
  ['azure', 'azure.ai.openai'],
  ['bedrock', 'aws.bedrock'],
  ['deepseek-official', 'deepseek'],
  ['gemini', 'gcp.gemini'],
  ['mistral', 'mistral_ai'],
  ['vertex', 'gcp.vertex_ai'],
  ['xai', 'x_ai'],
])

export const FINISH_REASONS: Readonly<Record<FinishReason['kind'], string>> = {
  stop: 'stop',
  'tool-calls': 'tool_call',
  'max-tokens': 'length',
  error: 'error',
  aborted: 'error',
}

export function providerName(provider: string): string {
  return PROVIDER_NAMES.get(provider) ?? provider
}

export function requestAttributes(request: GenerateOptions): Attributes {
  return {
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': providerName(request.provider),
    'gen_ai.conversation.id': request.sessionId,
    'gen_ai.request.model': request.model,
    'gen_ai.request.max_tokens': request.maxTokens,
    'gen_ai.request.temperature': request.temperature,
    'dsh.request.purpose': request.purpose,
  }
}

export function usageAttributes(usage: TokenUsage): Attributes {
  return {
    // The conventions count cached tokens as input, and Keel's `inputTokens` does not.
    'gen_ai.usage.input_tokens': usage.inputTokens + (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0),
    'gen_ai.usage.output_tokens': usage.outputTokens,
    'gen_ai.usage.cache_read.input_tokens': usage.cacheReadTokens,
    'gen_ai.usage.cache_creation.input_tokens': usage.cacheWriteTokens,
    'gen_ai.usage.reasoning.output_tokens': usage.reasoningTokens,
  }
}

/**
 * The messages since the model last spoke. The earlier ones are in the spans before this one, and repeating them would
 * make a trace grow with the square of its steps.
 */
export function inputAttributes({ messages, system }: GenerateOptions): Attributes {
  const from = messages.findLastIndex(({ role }) => role === 'assistant') + 1
  const describe = ({ role, content }: Message): object => ({
    role: content[0]?.type === 'tool-result' ? 'tool' : role,
    parts: partsOf(content),
  })
  return {
    'gen_ai.input.messages': JSON.stringify(messages.slice(from).map(describe)),
    'gen_ai.system_instructions':
      system && from === 0 ? JSON.stringify([{ type: 'text', content: system }]) : undefined,
  }
}

export function partsOf(blocks: readonly ContentBlock[]): object[] {
  return blocks.map((block) => {
    switch (block.type) {
      case 'text':
      case 'reasoning':
        return { type: block.type, content: block.text }
      case 'tool-call':
        return { type: 'tool_call', id: block.id, name: block.name, arguments: block.arguments }
      case 'tool-result':
        return { type: 'tool_call_response', id: block.toolCallId, response: partsOf(block.content) }
      default:
        // An image is named, and never sent.
        return { type: block.type }
    }
  })
}
