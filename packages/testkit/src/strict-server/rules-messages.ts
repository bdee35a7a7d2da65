import { isRecord } from '@dsh-keel/dsh-common'
import { digest, fieldsOf, listOf, promptParts, type Fields, type Reject, type WireRequest } from './request.ts'

const BINDING_BETA = 'thinking-binding-controls-2026-08-01'

/** The `data` of every redacted block that the server sends. */
export const REDACTED_DATA = 'c2VhbGVkIHRoaW5raW5n'

const KNOWN_FIELDS: Record<string, string> = {
  request:
    'model messages max_tokens system tools tool_choice stream temperature top_p top_k stop_sequences thinking output_config metadata service_tier cache_control',
  message: 'role content',
  tool: 'type name description input_schema strict eager_input_streaming cache_control',
  'thinking settings': 'type display budget_tokens block_binding',
  text: 'type text citations cache_control',
  image: 'type source cache_control',
  tool_use: 'type id name input cache_control',
  tool_result: 'type tool_use_id content is_error cache_control',
  thinking: 'type thinking signature',
  redacted_thinking: 'type data',
}

/** Rules 13 to 19, of Anthropic's Messages API. `betas` is the `anthropic-beta` header. */
export function checkMessages(request: WireRequest, betas: string, reject: Reject): void {
  const messages = listOf(request.messages)
  checkPairing(messages, reject)
  checkContent(request, messages, reject)
  checkThinking(request, messages, reject)
  checkCacheMarks(request, messages, reject)
  checkFields(request, messages, betas, reject)
  checkModelLimits(request, messages, reject)
}

function blocksOf(content: unknown): Fields[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : listOf(content)
}

/** The blocks of the system prompt and the messages, then those inside results. */
function allBlocks(request: WireRequest, messages: Fields[]): { outer: Fields[]; inner: Fields[] } {
  const outer = [...listOf(request.system), ...messages.flatMap(({ content }) => blocksOf(content))]
  return { outer, inner: outer.flatMap(({ content }) => listOf(content)) }
}

/** 4.7 for `claude-opus-4-7`. */
function versionOf({ model }: WireRequest): number {
  const [, major = 0, minor = 0] = /^claude-\D*(\d)(?:-(\d)\b)?/.exec(String(model)) ?? []
  return Number(`${major}.${minor}`)
}

function checkPairing(messages: Fields[], reject: Reject): void {
  const ids = new Set<unknown>()
  let pending = new Set<unknown>()
  for (const { role, content } of [...messages, {} as Fields]) {
    const blocks = blocksOf(content)
    for (const [index, { type, tool_use_id: id }] of blocks.entries()) {
      if (type !== 'tool_result') continue
      if (role !== 'user' || !pending.delete(id)) reject(13, `the tool_result ${id} answers no tool_use just before it`)
      if (index > 0 && blocks[index - 1]!.type !== 'tool_result')
        reject(13, `the tool_result ${id} follows other blocks`)
    }
    if (pending.size > 0) reject(13, `the next message has no tool_result for ${[...pending].join(', ')}`)

    pending = new Set()
    for (const { id, input } of blocks.filter(({ type }) => type === 'tool_use')) {
      if (typeof id !== 'string' || !/^[a-zA-Z0-9_-]+$/.test(id)) reject(14, `invalid tool_use id "${id}"`)
      if (ids.has(id)) reject(14, `the tool_use id ${id} repeats`)
      if (!isRecord(input)) reject(14, `the input of ${id} is not an object`)
      ids.add(id)
      pending.add(id)
    }
  }
}

function checkContent(request: WireRequest, messages: Fields[], reject: Reject): void {
  for (const { role, content } of messages) if (blocksOf(content).length === 0) reject(15, `a ${role} message is empty`)
  const { outer, inner } = allBlocks(request, messages)
  for (const { type, text, is_error: isError, content } of [...outer, ...inner]) {
    if (type === 'text' && !String(text ?? '').trim()) reject(15, 'a text block is empty')
    if (!isError) continue
    const blocks = content ? blocksOf(content) : []
    if (blocks.length === 0 || blocks.some((block) => block.type !== 'text')) reject(15, 'an error result must be text')
  }
}

function checkThinking(request: WireRequest, messages: Fields[], reject: Reject): void {
  const dropsMismatches = fieldsOf(fieldsOf(request.thinking).block_binding).prefix_mismatch_behavior === 'drop_block'
  const parts = versionOf(request) >= 5.1 && !dropsMismatches ? promptParts(request) : undefined
  for (const [index, { content }] of messages.entries()) {
    const blocks = blocksOf(content)
    if (String(blocks.at(-1)?.type).endsWith('thinking')) reject(16, 'a message cannot end with thinking')
    for (const { type, thinking, signature, data } of blocks) {
      if (type === 'redacted_thinking' && data !== REDACTED_DATA)
        reject(16, 'Invalid `data` in `redacted_thinking` block')
      if (type !== 'thinking') continue
      const [ofText, ofPrompt] = String(signature).split('.')
      if (ofText !== digest(String(thinking))) reject(16, 'Invalid `signature` in `thinking` block')
      else if (parts && ofPrompt !== digest(...parts.slice(0, parts.length - messages.length + index))) {
        reject(16, 'The `thinking` block is bound to a different conversation')
      }
    }
  }
}

function checkCacheMarks(request: WireRequest, messages: Fields[], reject: Reject): void {
  const { outer, inner } = allBlocks(request, messages)
  const marks = [...listOf(request.tools), ...outer, request].flatMap(({ cache_control: mark }) =>
    mark ? [fieldsOf(mark).ttl ?? '5m'] : [],
  )
  if (marks.length > 4) reject(17, 'at most 4 blocks may have cache_control')
  if (marks.includes('5m') && marks.lastIndexOf('1h') > marks.indexOf('5m')) reject(17, 'a 1h mark follows a 5m mark')
  if (inner.some((block) => block.cache_control)) reject(17, 'cache_control is not allowed inside a tool_result')
}

function checkFields(request: WireRequest, messages: Fields[], betas: string, reject: Reject): void {
  const check = (kind: string, fields: Fields): void => {
    const known = KNOWN_FIELDS[kind]?.split(' ') ?? []
    for (const key in fields) if (!known.includes(key)) reject(18, `${kind}.${key}: Extra inputs are not permitted`)
  }
  const { outer, inner } = allBlocks(request, messages)
  const thinking = fieldsOf(request.thinking)
  check('request', request)
  check('thinking settings', thinking)
  for (const tool of listOf(request.tools)) check('tool', tool)
  for (const block of [...outer, ...inner]) check(String(block.type), block)
  for (const message of messages) {
    check('message', message)
    if (message.role !== 'user' && message.role !== 'assistant') reject(18, `unknown role "${message.role}"`)
  }
  if (thinking.block_binding && !betas.includes(BINDING_BETA))
    reject(18, `block_binding needs the beta ${BINDING_BETA}`)
}

function checkModelLimits(request: WireRequest, messages: Fields[], reject: Reject): void {
  const version = versionOf(request)
  const { type: thinking, budget_tokens: budget } = fieldsOf(request.thinking)
  if (!Number.isInteger(request.max_tokens)) reject(19, 'max_tokens is required')
  if (thinking === 'enabled' && !(Number(budget) >= 1024 && Number(budget) < Number(request.max_tokens))) {
    reject(19, 'budget_tokens must be at least 1024 and less than max_tokens')
  }
  if (version > 0 && Number(request.max_tokens) > (version < 4.6 ? 64_000 : 128_000))
    reject(19, 'max_tokens is too high')
  if (version > 0 && version < 4.7 && fieldsOf(request.output_config).effort === 'xhigh') {
    reject(19, 'this model has no effort xhigh')
  }
  if (version < 4.7) return
  if (thinking === 'disabled' && String(request.model).includes('fable'))
    reject(19, 'this model cannot have thinking disabled')
  if (thinking === 'enabled') reject(19, 'this model takes only adaptive thinking')
  if ((request.temperature ?? 1) !== 1) reject(19, 'this model takes no temperature')
  if (messages.at(-1)?.role === 'assistant') reject(19, 'the conversation must end with a user message')
  if (version < 5.5 || !/opus|sonnet/.test(String(request.model))) return
  if (thinking === 'disabled') reject(19, 'this model cannot have thinking disabled')
  const { type: choice } = fieldsOf(request.tool_choice)
  if (choice === 'any' || choice === 'tool') reject(19, 'this model takes no forced tool_choice')
}
