import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { errorCode, errorMessage } from '@dsh-keel/dsh-common'
import { WebError } from '../types.ts'

const TIMEOUT_MS = 20_000
const MAX_HEAP_MB = 768

/** Converts a page on a thread of its own, so that no page can stall the session or use up its memory. */
export async function toMarkdown(html: string, url: string, signal: AbortSignal): Promise<string> {
  const worker = new Worker(new URL('../../assets/markdown.worker.cjs', import.meta.url), {
    workerData: { html, url },
    execArgv: [],
    env: {},
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  })
  try {
    return (await once(worker, 'message', { signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]) }))[0]
  } catch (cause) {
    signal.throwIfAborted()
    const reason = errorCode(cause) === 'ABORT_ERR' ? `it takes more than ${TIMEOUT_MS} ms` : errorMessage(cause)
    const message = `The page cannot be turned into text: ${reason}. Download it with a command instead.`
    throw new WebError(message, 'WEB_FETCH_TOO_LARGE', { cause })
  } finally {
    await worker.terminate()
  }
}
