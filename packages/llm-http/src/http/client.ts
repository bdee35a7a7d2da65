import { createHash } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { isRecord, onAbort, startTimer, placesOf, type Places } from '@dsh-keel/dsh-common'
import { findCredential, resolveCredential, type Credential } from '@dsh-keel/dsh-credentials'
import { attributionHeaders, CONTEXT_WINDOW_EXCEEDED_CODE, LlmError, type StreamChunk } from '@dsh-keel/dsh-llm'
import type { ProviderConfig } from '../config.ts'
import { parseJson } from '../wire/json.ts'
import type { ReplyDecoder } from '../wire/reply.ts'
import { readPayloads, readText, type Payload } from './body.ts'
import { chosenUrl, resolveEndpoint, type Endpoint, type Service } from './endpoint.ts'
import { providerError, statedWindow } from './errors.ts'
import { Transport, type HttpRequest, type HttpResponse } from './transport.ts'

const DEFAULT_IDLE_TIMEOUT_MS = 300_000
const LOOKUP_TIMEOUT_MS = 10_000
const LOOKUP_DEADLINE_MS = 30_000
const MAX_ERROR_CHARS = 64 * 1024

export interface ModelRequest {
  /** Relative to the base URL, such as `chat/completions`. */
  route: string
  model: string
  body: readonly Uint8Array[]
  headers?: Record<string, string>
  signal?: AbortSignal
}

interface Answer {
  response: HttpResponse
  /** Makes the error for a body or event of this response. */
  errorFor(body: string): LlmError
}

/** Talks to one provider: finds its key and URL, sends requests, and turns its errors into ours. */
export class ProviderClient {
  /** Context windows by model, as the server has stated them. */
  readonly statedWindows: Map<string, number> = new Map()
  readonly service: Service
  readonly places: Places
  readonly #config: ProviderConfig
  readonly #transport: Transport
  readonly #findKey: (name: string) => Promise<Credential | undefined>
  #endpoint: Endpoint | undefined

  constructor(service: Service, config: ProviderConfig, ctx: Context) {
    this.service = service
    this.places = placesOf(ctx)
    // A plugin's store of keys may know nothing of the URL. Requests must not go to the default one because of that.
    this.#findKey = async (name) =>
      (await findCredential(ctx, name)) ??
      (name === service.baseURLEnv ? resolveCredential(name, placesOf(ctx)) : undefined)
    ctx.on('credentials/updated', () => void (this.#endpoint = undefined))
    this.#config = config
    this.#transport = new Transport(this.places.env)
  }

  /** Tells one server from another without holding its URL, which may contain a password. */
  get address(): string {
    const url = chosenUrl(this.service, this.#config, this.places.env)
    return url ? createHash('sha256').update(url).digest('hex') : 'default'
  }

  /** Kept until a request is refused or a key is saved, so a step reads no files and a corrected key needs no restart. */
  async endpoint(): Promise<Endpoint> {
    return (this.#endpoint ??= await resolveEndpoint(this.service, this.#config, this.#findKey))
  }

  /** One attempt at a reply. An error with a `status` is thrown before any chunk. */
  async *stream(request: ModelRequest, decoder: ReplyDecoder): AsyncIterable<StreamChunk> {
    const { route, model, body, signal } = request
    const { writer } = decoder
    const headers = { 'content-type': 'application/json', accept: 'text/event-stream', ...request.headers }
    const idleTimeoutMs = this.#config.streamIdleTimeoutMs ?? DEFAULT_IDLE_TIMEOUT_MS
    const { keepAliveTimeoutMs = 2 * idleTimeoutMs } = this.#config
    let answer: Answer | undefined
    try {
      answer = await this.#send(route, { headers, body, idleTimeoutMs, signal })
      let progressAt = performance.now()
      try {
        for await (const batch of readPayloads(answer.response.text)) {
          for (const payload of batch) if (!decoder.ended) decode(payload, decoder, answer)
          const chunks = writer.take()
          for (const chunk of chunks) yield chunk
          if (decoder.ended) break
          if (chunks.some(isProgress)) progressAt = performance.now()
          else if (performance.now() - progressAt > keepAliveTimeoutMs) {
            const message = `${this.service.name} sent only keep-alives for ${keepAliveTimeoutMs} ms (keepAliveTimeoutMs).`
            throw new LlmError(message, 'TIMEOUT')
          }
        }
      } catch (error) {
        // Once the model has said why it stopped, a dead connection can cost only the usage figures.
        const lost = error instanceof LlmError && (error.code === 'TRANSPORT' || error.code === 'TIMEOUT')
        if (!lost || !decoder.stopReason) throw error
      }
      decoder.finish()
      yield* writer.take()
    } catch (error) {
      const overflow = error instanceof LlmError && error.code === CONTEXT_WINDOW_EXCEEDED_CODE
      const window = overflow ? statedWindow(error.message) : undefined
      if (window) this.statedWindows.set(model, window)
      // A failed reply is billed too.
      writer.writeUsage()
      yield* writer.take()
      throw error
    } finally {
      await answer?.response.close(decoder.ended)
    }
  }

  /** A short GET. It resolves to undefined if the answer is not JSON. */
  async lookUp(route: string, signal?: AbortSignal, endpoint?: Endpoint): Promise<unknown> {
    const deadline = new AbortController()
    const expire = (): void => deadline.abort(new LlmError(`${this.service.name} took too long to answer.`, 'TIMEOUT'))
    const stops = [startTimer(LOOKUP_DEADLINE_MS, expire), onAbort(signal, () => deadline.abort(signal?.reason))]
    try {
      const request = {
        headers: { accept: 'application/json' },
        idleTimeoutMs: LOOKUP_TIMEOUT_MS,
        signal: deadline.signal,
      }
      const { response } = await this.#send(route, request, endpoint)
      return parseJson(await readText(response.text).finally(() => response.close(false)))
    } finally {
      for (const stop of stops) stop()
    }
  }

  /** See `LlmAdapter.checkApiKey`. The key is not kept. */
  async checkKey(key: string, signal?: AbortSignal): Promise<boolean> {
    const endpoint = await resolveEndpoint(this.service, this.#config, this.#findKey, key)
    try {
      await this.lookUp(this.service.keyRoute ?? 'models', signal, endpoint)
    } catch (error) {
      // A key that is limited to some routes is refused the list with 403, and may still be good for requests.
      if (error instanceof LlmError && [403, 404, 405].includes(error.failure.status ?? 0)) return false
      throw error
    } finally {
      // The caller may now save this key, so the next request looks it up again.
      this.#endpoint = undefined
    }
    return true
  }

  close(): Promise<void> {
    return this.#transport.close()
  }

  async #send(route: string, request: Omit<HttpRequest, 'url'>, other?: Endpoint): Promise<Answer> {
    const endpoint = other ?? (await this.endpoint())
    const [path, query] = route.split('?')
    const headers = { ...attributionHeaders(), 'accept-encoding': 'identity', ...endpoint.headers, ...request.headers }
    let failure: LlmError | undefined
    for (const root of endpoint.roots) {
      const url = Object.assign(new URL(root), { pathname: `${root.pathname.replace(/\/$/, '')}/${path}` })
      for (const [name, value] of new URLSearchParams(query)) url.searchParams.set(name, value)
      const response = await this.#transport.send({ ...request, url, headers })
      const errorFor = (body: string): LlmError =>
        providerError({ ...response, provider: this.service.name, endpoint, url, body })
      if (response.status < 300) {
        if (request.body) endpoint.roots = [root]
        return { response, errorFor }
      }

      // The status is worth reporting even if the body breaks off.
      const error = errorFor(await readText(response.text, MAX_ERROR_CHARS).catch(() => ''))
      await response.close(false)
      if (error.code === 'AUTH' || error.code === 'QUOTA') this.#endpoint = undefined
      if (response.status !== 404) throw error
      failure ??= error
    }
    throw failure
  }
}

function decode({ data, event }: Payload, decoder: ReplyDecoder, { errorFor }: Answer): void {
  if (data.trim() === '[DONE]') return void (decoder.ended = true)
  if (!data.trim() || event === 'ping') return
  const json = parseJson(data)
  if (event === 'error' || reportsError(json) || (event === 'body' && data[0] === '<')) throw errorFor(data)
  // Skipping it could drop part of a call's arguments.
  if (!isRecord(json)) throw new LlmError('The reply broke off, or holds an event that is not JSON.', 'TRANSPORT')
  if (event === 'body') decoder.readWhole(json)
  else decoder.readEvent(json)
  if (decoder.error) throw errorFor(JSON.stringify(decoder.error))
}

function reportsError(json: unknown): boolean {
  if (Array.isArray(json)) return reportsError(json[0])
  return isRecord(json) && Boolean(json.error || json.object === 'error' || json.type === 'error')
}

function isProgress(chunk: StreamChunk): boolean {
  return chunk.type !== 'tool-call-delta' || chunk.argumentsDelta !== ''
}
