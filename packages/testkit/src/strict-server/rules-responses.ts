import { digest, fieldsOf, listOf, type Fields, type Reject, type WireRequest } from './request.ts'
import { gptVersion } from './rules-vendors.ts'

const CHAT_ONLY_FIELDS = ['messages', 'max_tokens', 'max_completion_tokens', 'reasoning_effort', 'stop']

/** The `encrypted_content` that the server gives to a reasoning item. Only the same model can read it. */
export function encryptReasoning(id: unknown, model: unknown): string {
  return `encrypted.${digest(String(id), String(model))}`
}

/** Rules 20 and 21, of the Responses API. */
export function checkResponses(request: WireRequest, reject: Reject): void {
  const items = listOf(request.input)
  for (const key of CHAT_ONLY_FIELDS) if (key in request) reject(20, `Unknown parameter: '${key}'.`)
  if (Number(request.max_output_tokens) < 16) reject(20, 'max_output_tokens must be at least 16')
  checkPairing(items, reject)
  for (const { role, content } of items) {
    const wrong = listOf(content).find(
      ({ type }) => role && String(type).startsWith('input_') === (role === 'assistant'),
    )
    if (wrong) reject(20, `a ${role} message cannot hold ${wrong.type}`)
  }
  checkReasoning(request, items, reject)

  const version = gptVersion(request)
  if (version >= 5 && request.temperature != null && fieldsOf(request.reasoning).effort !== 'none') {
    reject(22, "Unsupported parameter: 'temperature' is not supported with this model.")
  }
  if (version > 0 && version < 5 && request.include) reject(22, 'Encrypted content is not supported with this model.')
}

function checkPairing(items: Fields[], reject: Reject): void {
  const pending = new Set<unknown>()
  for (const { type, call_id: id } of items) {
    if (type === 'function_call') pending.add(id)
    if (type === 'function_call' && String(id).length > 64) reject(20, `the call_id ${id} has over 64 characters`)
    if (type === 'function_call_output' && !pending.delete(id)) {
      reject(20, `No tool call found for function call output with call_id ${id}.`)
    }
  }
  for (const id of pending) reject(20, `No tool output found for function call ${id}.`)
}

function checkReasoning({ store, model }: WireRequest, items: Fields[], reject: Reject): void {
  for (const [index, { type, id, encrypted_content: encrypted }] of items.entries()) {
    // The server's own ids name the reasoning item of their reply after this mark.
    const [, needed] = String(id).split('_after_')
    if (needed && !items.some((item) => item.id === needed)) {
      reject(21, `Item '${id}' was provided without its required 'reasoning' item: '${needed}'.`)
    }
    if (type !== 'reasoning') continue
    if (!encrypted && store === false) {
      reject(21, `Item with id '${id}' not found. Items are not persisted when \`store\` is set to false.`)
    } else if (encrypted && encrypted !== encryptReasoning(id, model)) {
      reject(21, `The encrypted content for item ${id} could not be verified.`)
    }
    const next = items[index + 1]
    if (next?.role !== 'assistant' && next?.type !== 'function_call' && next?.type !== 'reasoning') {
      reject(21, `Item '${id}' of type 'reasoning' was provided without its required following item.`)
    }
  }
}
