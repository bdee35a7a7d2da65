import { errorMessage, HarnessError, snapshotJson, type Registration, type Scope } from '@dsh-keel/dsh-common'
import { ToolAbortedError } from './errors.ts'
import { deniedResult, errorResult } from './results.ts'
import type { Pipeline } from './run.ts'
import type { Trace } from './trace.ts'
import type { PreToolDecision, ToolExecution, ToolFailure, ToolGuard } from './types.ts'

/** The part of `ctx.approval` that an `ask` decision needs. */
export interface Approver {
  request(request: {
    agent: Scope
    toolName: string
    callId: string
    arguments: unknown
    reason?: string
    signal: AbortSignal
  }): Promise<string>
  /** What the person said when refusing this call, if anything. */
  refusalNote?(agent: Scope, callId: string): string | undefined
}

/** Asks `tools/pre-execute`, then approval if need be, then the guards. Returns the refusal, if there is one. */
export async function findRefusal(
  pipeline: Pipeline,
  exec: ToolExecution,
  trace: Trace,
): Promise<ToolFailure | undefined> {
  const decision = await pipeline.events.waterfall(exec.agent, 'tools/pre-execute', [exec], allow, {
    report: trace.listeners('pre-execute'),
  })
  // A listener may have replaced them. If none did, this is the same object.
  exec.arguments = snapshotJson(exec.arguments)
  switch (decision?.kind) {
    case 'allow':
      break
    case 'deny':
      return deniedResult(String(decision.reason ?? `tool "${exec.name}" was denied`), decision.info)
    case 'cancel':
      return errorResult(new ToolAbortedError(false))
    case 'ask': {
      const refusal = await askApproval(pipeline.approver(), exec, decision.reason, trace)
      if (refusal) return refusal
      break
    }
    default: {
      const message = `A tools/pre-execute listener returned ${JSON.stringify(decision)}. Return next(), or an object whose kind is allow, deny or ask.`
      throw new HarnessError(message, 'INVALID_DECISION')
    }
  }
  return runGuards(pipeline, exec, trace)
}

/** The first guard's refusal, if there is one. */
export function runGuards(pipeline: Pipeline, exec: ToolExecution, trace: Trace): ToolFailure | undefined {
  for (const guard of pipeline.registry.guards(exec.agent)) {
    const reason = runGuard(guard, exec, trace)
    if (reason !== undefined) return deniedResult(reason)
  }
  return undefined
}

// A fresh object each time, since a listener may edit what `next()` gives it.
const allow = (): PreToolDecision => ({ kind: 'allow' })

async function askApproval(
  approver: Approver | undefined,
  { agent, name, callId, arguments: args, signal }: ToolExecution,
  reason: string | undefined,
  trace: Trace,
): Promise<ToolFailure | undefined> {
  const done = trace.start('approval', 'approval')
  const outcome =
    agent && approver
      ? await approver.request({ agent, toolName: name, callId, arguments: args, reason, signal })
      : 'unavailable'
  done(outcome === 'allowed-once' ? 'passed' : 'denied', outcome)
  if (outcome === 'allowed-once') return undefined

  const note = agent && approver?.refusalNote?.(agent, callId)
  const why = outcome === 'unavailable' ? 'nobody is available to give it' : `the request was ${outcome}`
  return deniedResult(
    `tool "${name}" needs approval${reason ? ` (${reason})` : ''}, and ${why}${note ? `: ${note}` : ''}`,
  )
}

function runGuard(
  { value: guard, plugin }: Registration<ToolGuard>,
  exec: ToolExecution,
  trace: Trace,
): string | undefined {
  const done = trace.start('guard', plugin)
  let verdict: unknown
  try {
    verdict = guard(exec)
  } catch (error) {
    done('threw', errorMessage(error))
    throw error
  }
  if (verdict === undefined || verdict === null || verdict === false) return void done('passed')
  // Whatever else a guard returns, a promise above all, cannot be read as consent.
  const reason =
    typeof verdict === 'string'
      ? verdict
      : `the guard of plugin "${plugin}" must return a reason string or nothing, and cannot be async`
  done('denied', reason)
  return reason
}
