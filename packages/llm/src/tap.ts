import type { StreamChunk } from './protocol.ts'

export interface StreamTap {
  chunk?(chunk: StreamChunk): void
  /** Called once, however the stream ends. */
  end?(): void
  /** The last chunk of a stream that throws. Without it, the error goes on to the reader. */
  recover?(error: unknown): StreamChunk
}

type Step = IteratorResult<StreamChunk>
type Source = AsyncIterable<StreamChunk> | Iterable<StreamChunk>

const DONE: Step = { done: true, value: undefined }

/**
 * Watches a stream go by, opening it at the first read. An async generator would do the same, at several
 * promises for each chunk where this takes one.
 */
export function tapStream(open: () => Source, tap: StreamTap): AsyncIterableIterator<StreamChunk> {
  let iterator: AsyncIterator<StreamChunk> | Iterator<StreamChunk> | undefined
  let ended = false
  const end = (): void => {
    if (ended) return
    ended = true
    tap.end?.()
  }
  const close = async (): Promise<Step> => {
    end()
    await iterator?.return?.()
    return DONE
  }
  const fail = async (error: unknown): Promise<Step> => {
    await close().catch(() => {})
    if (!tap.recover) throw error
    return { done: false, value: tap.recover(error) }
  }
  const pass = (step: Step): Step | Promise<Step> => {
    try {
      if (step.done) end()
      else tap.chunk?.(step.value)
      return step
    } catch (error) {
      return fail(error)
    }
  }
  const stream: AsyncIterableIterator<StreamChunk> = {
    [Symbol.asyncIterator]: () => stream,
    return: close,
    next() {
      if (ended) return Promise.resolve(DONE)
      try {
        iterator ??= iteratorOf(open())
        return Promise.resolve(iterator.next()).then(pass, fail)
      } catch (error) {
        return fail(error)
      }
    },
  }
  return stream
}

function iteratorOf(source: Source): AsyncIterator<StreamChunk> | Iterator<StreamChunk> {
  if (Symbol.asyncIterator in source) return source[Symbol.asyncIterator]()
  if (Symbol.iterator in source) return source[Symbol.iterator]()
  throw new TypeError('A model stream must be an async iterable, and not a promise of one.')
}
