import { LlmError } from '@dsh-keel/dsh-llm'

/** The most that one event, or one JSON body, may hold. */
const MAX_PAYLOAD_CHARS = 32 * 1024 * 1024

export interface Payload {
  data: string
  /** The event's name, or `body` for a response that was no event stream. */
  event: string | undefined
}

/** A whole body, or its start if it is longer than `maxChars`. */
export async function readText(text: AsyncIterable<string>, maxChars: number = MAX_PAYLOAD_CHARS): Promise<string> {
  let body = ''
  for await (const piece of text) if ((body += piece).length >= maxChars) break
  return body
}

/**
 * The server-sent events of a body, in the batches in which they arrived. A keep-alive is an empty batch.
 * A body that starts like JSON or HTML comes as one payload, whatever its content type, since gateways get that wrong.
 */
export async function* readPayloads(text: AsyncIterable<string>): AsyncIterable<Payload[]> {
  const { createParser } = await import('eventsource-parser')
  const batch: Payload[] = []
  const parser = createParser({
    maxBufferSize: MAX_PAYLOAD_CHARS,
    onEvent: ({ data, event }) => batch.push({ data, event }),
    onError: ({ type }) => {
      if (type === 'max-buffer-size-exceeded') throw tooLarge()
    },
  })

  let isStream: boolean | undefined
  let body = ''
  for await (let piece of text) {
    if (isStream === undefined) {
      piece = piece.trimStart()
      if (piece) isStream = !/^[{[<]/.test(piece)
    }
    if (isStream) parser.feed(piece)
    else if ((body += piece).length > MAX_PAYLOAD_CHARS) throw tooLarge()
    yield batch.splice(0)
  }
  // Some servers leave out the blank line after the last event.
  parser.feed('\n\n')
  yield body ? [{ data: body, event: 'body' }] : batch
}

function tooLarge(): LlmError {
  return new LlmError(`The server sent an event of more than ${MAX_PAYLOAD_CHARS} characters.`, 'INVALID_STREAM')
}
