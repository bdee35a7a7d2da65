// The host's side of one program. The other side is assets/program.worker.cjs.
import { Worker } from 'node:worker_threads'
import { errorCode, errorMessage, onAbort, startTimer } from '@dsh-keel/dsh-common'
import type { CodeLimits, CodeRunFailure, CodeRunRequest, CodeRunResult } from '../runtime.ts'

type WorkerMessage =
  | { type: 'started' }
  | { type: 'log'; text: string }
  | { type: 'call'; id: number; global: string; name: string; json: string }
  /** The program has taken this many answers, and can do nothing until the next. */
  | { type: 'waiting'; answered: number }
  | { type: 'returned'; json: string | undefined }
  | ({ type: 'failed' } & CodeRunFailure)

type Ending = Omit<CodeRunResult, 'logs'>

/** The thread's own heap holds the compiler and the text of messages. The program's objects are not in it. */
const THREAD_LIMITS = { maxOldGenerationSizeMb: 512, stackSizeMb: 16 }

export async function runOnThread(
  { program, bindings, signal }: CodeRunRequest,
  limits: CodeLimits,
  unloaded: AbortSignal,
): Promise<CodeRunResult> {
  const names = bindings.map(({ global, functions, errorClass }) => ({
    global,
    functions: Object.keys(functions),
    errorClass,
  }))
  const worker = new Worker(new URL('../../assets/program.worker.cjs', import.meta.url), {
    workerData: { program, names, limits },
    resourceLimits: THREAD_LIMITS,
    execArgv: [],
    env: {},
    // The engine prints when it gives up, and that must not reach the terminal.
    stdout: true,
    stderr: true,
  })
  const logs: string[] = []
  let resolve!: (ending: Ending) => void
  const ended = new Promise<Ending>((settle) => (resolve = settle))
  let hasEnded = false
  let answers = 0

  const clock = pausableTimer(limits.timeoutMs, () => fail('timeout', `It ran for more than ${limits.timeoutMs} ms.`))
  const end = (ending: Ending): void => {
    hasEnded = true
    clock.pause()
    resolve(ending)
  }
  const fail = (kind: CodeRunFailure['kind'], message: string): void => end({ error: { kind, message } })

  const endWithValue = (json: string | undefined): void => {
    try {
      end(json === undefined ? {} : { value: JSON.parse(json) })
    } catch {
      // A program can change how the engine writes JSON, so what it sends may be anything.
      fail('exception', 'What it returned is not JSON.')
    }
  }

  const answer = async ({ id, global, name, json }: WorkerMessage & { type: 'call' }): Promise<void> => {
    let reply: string
    try {
      const { functions } = bindings.find((binding) => binding.global === global)!
      if (!Object.hasOwn(functions, name)) throw new TypeError(`${global}.${name} does not exist.`)
      reply = JSON.stringify({ id, value: await functions[name]!(JSON.parse(json)) })
    } catch (error) {
      reply = JSON.stringify({ id, error: { message: errorMessage(error), code: errorCode(error) } })
    }
    if (hasEnded) return
    answers++
    clock.resume()
    worker.postMessage(reply)
  }

  worker.on('message', (message: WorkerMessage) => {
    if (hasEnded) return
    switch (message.type) {
      case 'started':
        return clock.resume()
      case 'log':
        return void logs.push(message.text)
      case 'call':
        return void answer(message)
      case 'waiting':
        return message.answered === answers ? clock.pause() : undefined
      case 'returned':
        return endWithValue(message.json)
      case 'failed':
        return fail(message.kind, message.message)
    }
  })
  worker.on('error', (error) =>
    fail(errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? 'memory-limit' : 'exception', errorMessage(error)),
  )
  worker.on('exit', () => fail('exception', 'Its thread ended.'))
  const unlinks = [signal, unloaded].map((each) => onAbort(each, () => fail('abort', 'It was cancelled.')))

  const ending = await ended
  for (const unlink of unlinks) unlink()
  await worker.terminate()
  return { logs, ...ending }
}

/** A timer that counts only between `resume` and `pause`. It starts paused. */
function pausableTimer(totalMs: number, onExpiry: () => void): { resume(): void; pause(): void } {
  let remainingMs = totalMs
  let running: { since: number; cancel(): void } | undefined
  return {
    resume() {
      if (remainingMs <= 0) onExpiry()
      else running ??= { since: performance.now(), cancel: startTimer(remainingMs, onExpiry) }
    },
    pause() {
      if (!running) return
      running.cancel()
      remainingMs -= performance.now() - running.since
      running = undefined
    },
  }
}
