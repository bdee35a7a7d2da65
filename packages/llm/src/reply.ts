import { onAbort, startIdleTimer, untilAborted } from '@dsh-keel/dsh-common'
import { BlockAssembler } from './assembler.ts'
import { failureOf, LlmError } from './failure.ts'
import type { ContentBlock } from './messages.ts'
import type { FinishReason, StreamChunk, TokenUsage } from './protocol.ts'

/** The outcome of one attempt. After a failure, `content` is whatever had arrived. */
export interface Reply {
  content: ContentBlock[]
  finish: FinishReason
  usage?: TokenUsage
  replayState?: unknown
}

export interface ReadReplyOptions {
  signal?: AbortSignal
  /** The attempt fails with `TIMEOUT` after this long without a chunk. */
  idleTimeoutMs: number
  onChunk?: (chunk: StreamChunk) => void
}

/**
 * Reads one attempt to its end. It never rejects, and returns promptly on an abort or a stall
 * even if the adapter ignores the signal that `open` is given.
 */
export async function readReply(
  open: (signal: AbortSignal) => AsyncIterable<StreamChunk>,
  { signal, idleTimeoutMs, onChunk }: ReadReplyOptions,
): Promise<Reply> {
  const assembler = new BlockAssembler()
  const attempt = new AbortController()
  let done = false

  const idle = startIdleTimer(idleTimeoutMs, () => {
    attempt.abort(new LlmError(`The model sent nothing for ${idleTimeoutMs} ms.`, 'TIMEOUT'))
  })
  const unlink = onAbort(signal, () => attempt.abort(signal?.reason))

  const consume = async (): Promise<void> => {
    attempt.signal.throwIfAborted()
    for await (const chunk of open(attempt.signal)) {
      if (done) return
      idle.touch()
      assembler.push(chunk)
      onChunk?.(chunk)
    }
  }

  let finish: FinishReason
  try {
    await untilAborted(consume(), attempt.signal)
    finish = assembler.finish
  } catch (error) {
    finish = failedFinish(error, signal)
  } finally {
    done = true
    idle.cancel()
    unlink()
  }
  return { content: assembler.blocks(), finish, usage: assembler.usage, replayState: assembler.replayState }
}

/** The finish that stands for a throw. */
export function failedFinish(error: unknown, signal: AbortSignal | undefined): FinishReason {
  if (signal?.aborted) return { kind: 'aborted', failure: { code: 'ABORTED', message: 'The request was cancelled.' } }
  return { kind: 'error', failure: failureOf(error) }
}
