import { errorCode, errorMessage } from '@dsh-keel/dsh-common'
import { createToolResultMessage, type CallId } from '@dsh-keel/dsh-llm'
import type { SessionEventMap } from '@dsh-keel/dsh-session'
import type { ToolResult, ToolRun } from '@dsh-keel/dsh-tools'
import type { StepPayload } from '../types.ts'
import type { LoopServices } from './services.ts'

export interface PendingCall {
  id: CallId
  name: string
  /** The arguments as the model wrote them. */
  text: string
  args: unknown
}

interface StartedCall {
  call: PendingCall
  /** The sequence number of its `tool/call` event. */
  seq: number
  run: ToolRun
  dispatched: Promise<void>
}

/**
 * Runs a reply's calls, and logs exactly one result for each whatever happens. Calls are admitted and
 * settled in the model's order; only the bodies of neighbouring concurrency-safe calls overlap.
 * @throws the error of a failed flush, after which no further call is dispatched.
 */
export async function runToolCalls(
  services: LoopServices,
  payload: StepPayload,
  calls: readonly PendingCall[],
): Promise<ToolResult[]> {
  const { tools, sessions, maxParallelToolCalls } = services
  const { agent, signal, turn, step } = payload
  const started: StartedCall[] = []
  const results: ToolResult[] = []
  const settleUntil = async (remaining: number): Promise<void> => {
    while (started.length > remaining) results.push(await settle(services, payload, started.shift()!))
  }
  let flushFailure: { error: unknown } | undefined

  for (const call of calls) {
    const { id: callId, name } = call
    const input = { callId, name, arguments: call.args, agent, signal }
    const overlaps = calls.length > 1 && tools.executionMode(input).kind === 'parallel'
    await settleUntil(overlaps ? maxParallelToolCalls - 1 : 0)

    const { seq } = agent.session.append('tool/call', { turn, step, callId, name, arguments: call.text })
    const run = tools.begin(input)
    if (!flushFailure && (await run.admit())) {
      // The call is saved to disk before it runs. Otherwise a session that resumes after a crash could run it twice.
      await sessions.flush(agent.session).catch((error: unknown) => (flushFailure = { error }))
    }
    if (flushFailure) run.abandon(flushFailure.error)
    started.push({ call, seq, run, dispatched: run.dispatch() })
    if (!overlaps) await settleUntil(0)
  }
  await settleUntil(0)
  if (flushFailure) throw flushFailure.error
  return results
}

async function settle({ tools }: LoopServices, payload: StepPayload, started: StartedCall): Promise<ToolResult> {
  const { agent, turn, step } = payload
  const { call, seq, run } = started
  await started.dispatched
  const result = await run.settle()

  const callId = call.id
  agent.session.append('tool/trace', { turn, step, callId, owner: tools.ownerOf(call.name, agent), entries: run.trace })
  const log = ({ content, isError }: Pick<ToolResult, 'content' | 'isError'>, rest: ResultFields): void => {
    const message = createToolResultMessage({ callId, content, isError })
    agent.session.append(
      'tool/result',
      { turn, step, message, ...rest },
      { surfaceOp: 'append', sourceEventSeqs: [seq] },
    )
  }
  try {
    log(result, { meta: result.meta, error: result.isError ? result.error.info : undefined })
  } catch (error) {
    const text = `Error: The call ran, but its result could not be recorded. ${errorMessage(error)}`
    const identity = { name: 'ToolOutputError', code: errorCode(error) ?? 'INVALID_TOOL_OUTPUT' }
    log({ content: [{ type: 'text', text }], isError: true }, { error: identity })
  }
  return result
}

type ResultFields = Pick<SessionEventMap['tool/result'], 'meta' | 'error'>
