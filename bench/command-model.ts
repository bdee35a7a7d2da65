import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'

/**
 * A model on loopback that asks for so many shell commands, one a step, and then answers. It speaks Chat Completions and
 * the Responses API. Each command adds a line to the file `count`, which shows afterwards that it ran.
 */
export class CommandModel {
  /** The body of the first request since `script`. The others are read and dropped. */
  firstRequest = ''
  #left = 0
  #serial = 0

  readonly #server: Server = createServer((request, response) => {
    if (request.method !== 'POST')
      return void response.setHeader('content-type', 'application/json').end('{"data":[{"id":"m"}]}')
    const chunks: Buffer[] = []
    if (this.firstRequest) request.resume()
    else request.on('data', (chunk: Buffer) => chunks.push(chunk))
    request.on('end', () => {
      this.firstRequest ||= Buffer.concat(chunks).toString()
      const id = ++this.#serial
      const command = this.#left-- > 0 ? `echo x >> count; seq ${id} ${id + 200}` : undefined
      const events = request.url?.endsWith('/responses') ? asResponse(id, command) : asCompletion(id, command)
      response.setHeader('content-type', 'text/event-stream').end(events.map((data) => `data: ${data}\n\n`).join(''))
    })
  })

  /** Resolves to the base URL. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`
  }

  script(commands: number): void {
    this.#left = commands
    this.firstRequest = ''
  }

  close(): void {
    this.#server.close().closeAllConnections()
  }
}

function asCompletion(id: number, command: string | undefined): string[] {
  const bash = { name: 'bash', arguments: JSON.stringify({ command, description: 'Count' }) }
  const choice = command
    ? {
        delta: { tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: bash }] },
        finish_reason: 'tool_calls',
      }
    : { delta: { content: 'done' }, finish_reason: 'stop' }
  const usage = { prompt_tokens: 10, completion_tokens: 5 }
  return [
    JSON.stringify({ id: `r${id}`, object: 'chat.completion.chunk', choices: [{ index: 0, ...choice }], usage }),
    '[DONE]',
  ]
}

function asResponse(id: number, cmd: string | undefined): string[] {
  const item = cmd
    ? {
        type: 'function_call',
        call_id: `call_${id}`,
        name: 'exec_command',
        arguments: JSON.stringify({ cmd, login: false }),
      }
    : { type: 'message', id: `m${id}`, role: 'assistant', content: [{ type: 'output_text', text: 'done' }] }
  const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 15 }
  return [
    { type: 'response.created', response: { id: `r${id}` } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: `r${id}`, usage } },
  ].map((event) => JSON.stringify(event))
}
