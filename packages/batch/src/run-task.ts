// Runs one task in a checkout that is ready, on this machine or on a worker.
import type { Context } from '@deepseek-ai/cordis'
import type { TaskOutcome } from '@dsh-keel/dsh-agent'
import { Ledger, spendFrom } from '@dsh-keel/dsh-budget/shared'
import { errorCode, errorMessage, HarnessError, tailOf } from '@dsh-keel/dsh-common'
import { openConversation, type Conversation } from '@dsh-keel/dsh-conversation'
import type { HostCommandContext } from '@dsh-keel/dsh-host'
import { createTextMessage } from '@dsh-keel/dsh-llm'
import type { SandboxMode } from '@dsh-keel/dsh-sandbox'
import type {} from '@dsh-keel/dsh-sandbox/shell'
import type { Session, TurnEndReason } from '@dsh-keel/dsh-session'
import { describeTurnEnd } from '@dsh-keel/dsh-session-view'
import { noUsage } from '@dsh-keel/dsh-session-view/spend'
import type { Backoff } from './backoff.ts'
import type { BatchLedger } from './budget.ts'
import type { CheckResult, TaskResult } from './results.ts'
import { bootTaskHost } from './task-host.ts'
import type { Task } from './tasks.ts'

/** The id of the message that gives the task, by which a resumed session knows that it has had it. */
const MESSAGE_ID = 'batch-task'
const MAX_CHECK_CHARS = 4000

export interface TaskRun {
  readonly cwd: string
  readonly sessionId: string
  /** Whether an earlier attempt may have begun the session. */
  readonly isResumed: boolean
  /** What the model is told if it has to go on from an earlier attempt. */
  readonly notice?: string
  readonly ledger: BatchLedger
  readonly backoff: Backoff
  readonly signal: AbortSignal
  /** Is called once the task's plugins have loaded, before its session opens. */
  prepare?(ctx: Context): void | Promise<void>
  /** Is called when the agent has finished, before the check can leave files of its own. */
  beforeCheck(): Promise<void>
}

/**
 * Resolves to the result, or to undefined if the batch's budget ran out first.
 * It rejects if it is cancelled, or if the task's plugins, log or check cannot be started or saved.
 */
export async function runTask(cli: HostCommandContext, task: Task, run: TaskRun): Promise<TaskResult | undefined> {
  const { signal, ledger } = run
  signal.throwIfAborted()
  const { host, ctx } = await bootTaskHost(cli, task, run.cwd)
  try {
    let isOutOfBudget = false
    spendFrom(ctx, ledger, ledger.limits, () => (isOutOfBudget = true))
    run.backoff.attach(ctx)
    await run.prepare?.(ctx)

    const chat = await openSession(ctx, run)
    const { session } = chat
    const mode = ctx.get('sandboxPolicy')?.resolve({ session }).mode
    const { model } = chat.choices
    const { text, reason } = await work(ctx, chat, task, run).finally(() => chat.close())
    signal.throwIfAborted()
    if (isOutOfBudget && reason.kind !== 'completed') return undefined

    // A model that is called "auto" has a name once it has answered.
    const answered = session.latest('assistant/message')?.data.message.source
    const { parts: _parts, ...spend } = chat.spend
    const result: TaskResult = {
      id: task.id,
      status: 'passed',
      sessionId: chat.id,
      text,
      model: answered ? `${answered.provider}/${answered.model}` : model,
      ...spend,
      durationMs: timeInTurns(session),
      rowHash: task.rowHash,
    }
    if (reason.kind !== 'completed')
      return { ...result, status: reason.kind === 'limit' ? 'limit' : 'error', error: errorOf(reason) }
    await run.beforeCheck()
    if (!task.check) return result

    const startedAt = Date.now()
    const check = await runCheck(ctx, task.check, run, mode)
    const status = check.exitCode === 0 && !check.timedOut ? 'passed' : 'failed'
    return { ...result, status, check, durationMs: result.durationMs + Date.now() - startedAt }
  } finally {
    await host.close()
  }
}

/** The result of a task that could not be run. */
export function resultOfError(
  { id, rowHash }: Pick<Task, 'id' | 'rowHash'>,
  error: unknown,
  sessionId?: string,
): TaskResult {
  const failure = { code: errorCode(error) ?? 'UNKNOWN', message: errorMessage(error) }
  return { id, status: 'error', sessionId, text: '', usage: noUsage(), durationMs: 0, error: failure, rowHash }
}

async function openSession(ctx: Context, { sessionId, isResumed }: TaskRun): Promise<Conversation> {
  try {
    if (isResumed) return await openConversation(ctx, { resume: sessionId })
  } catch (error) {
    if (errorCode(error) !== 'SESSION_NOT_FOUND') throw error
  }
  return openConversation(ctx, {}, { newId: sessionId })
}

async function work(
  ctx: Context,
  chat: Conversation,
  { task }: Task,
  { signal, notice }: TaskRun,
): Promise<TaskOutcome> {
  const { session, spend } = chat
  // What earlier attempts spent counts towards the task's own limits.
  const own = ctx.keelBudget.beginRun()
  if (own instanceof Ledger) {
    own.add(spend.usage, spend.knownCost ?? 0)
    own.steps += session.eventsOfType('assistant/message').length
  }
  const firstSeq = session.seq
  const outcome = await chat.run(task, { id: MESSAGE_ID, signal })
  const hasHadTurn = (session.latest('turn/start')?.seq ?? -1) >= firstSeq
  if (hasHadTurn || outcome.reason.kind === 'completed') return outcome
  if (notice) chat.agent.inject(createTextMessage(notice, { kind: 'plugin', plugin: 'batch', form: 'notice' }))
  return chat.run('', { goOn: true, signal })
}

/** Runs the command as the agent's shell would, for as long as that allows. */
async function runCheck(
  ctx: Context,
  command: string,
  { cwd, signal }: TaskRun,
  mode?: SandboxMode,
): Promise<CheckResult> {
  const shell = ctx.get('shell')
  if (!shell) throw new HarnessError('A check needs the row "bash".', 'MISSING_SERVICE')
  const sandboxPolicy = ctx.get('sandboxPolicy')?.resolve({ mode })
  const { exitCode, timedOut, stdout, stderr, sandbox } = await shell.run(
    shell.resolve({ command: `exec 2>&1\n${command}`, workdir: cwd, timeoutMs: Infinity, sandboxPolicy, signal }),
  )
  signal.throwIfAborted()
  const output = tailOf(stdout.text + stderr.text, MAX_CHECK_CHARS)
  if (sandbox?.runnerFailed)
    throw new HarnessError(`The sandbox did not start for the check: ${output}`, 'SANDBOX_UNAVAILABLE')
  return { exitCode, ...(timedOut && { timedOut }), output }
}

function errorOf(reason: TurnEndReason): TaskResult['error'] {
  if (reason.kind === 'error') return { code: reason.error.code, message: reason.error.message }
  const code = reason.kind === 'limit' ? 'LIMIT_REACHED' : reason.kind.toUpperCase().replace('-', '_')
  // The message names a flag, but the flags of a batch limit all its tasks together.
  const message = describeTurnEnd(reason).replace(/--(?:timeout|max-\w+)(?= changes it)/, (flag) => {
    return `The row's "${flag.slice(2).replace(/-(\w)/, (_, letter: string) => letter.toUpperCase())}"`
  })
  return { code, message }
}

/** This leaves out the time between a kill and the next attempt. */
function timeInTurns(session: Session): number {
  let [totalMs, startedAt] = [0, 0]
  for (const event of session.eventsOfType('turn/start', 'turn/end')) {
    if (event.type === 'turn/start') startedAt = event.time
    else totalMs += event.time - startedAt
  }
  return totalMs
}
