import { fstatSync } from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'
import { runTask, type TaskOutcome } from '@dsh-keel/dsh-agent'
import type {} from '@dsh-keel/dsh-budget'
import { errorCode, errorMessage, HarnessError, onAbort, printable } from '@dsh-keel/dsh-common'
import { openAgent } from '@dsh-keel/dsh-conversation'
import type { LimitReached } from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-session/persistence'
import { parseArguments } from './arguments.ts'
import { runCommand } from './command.ts'
import { failureOfTurn, type Failure } from './ending.ts'
import { attachmentMessage, readInput } from './input.ts'
import { streamJsonEvents, type EmitJson } from './json-events.ts'
import { showProgress, showSummary } from './progress.ts'

/** Runs the task that the command line gives, reports how it went, and returns the exit code. */
export async function runHeadless(ctx: Context): Promise<number> {
  const launch = ctx.keelLaunch
  const emit: EmitJson = (event) => launch.stdout.write(`${JSON.stringify(event)}\n`)
  let failure: Failure | undefined
  try {
    failure = await runAndPrint(ctx, emit)
  } catch (error) {
    const timedOut = error instanceof TimedOut
    failure = { code: errorCode(error) ?? 'UNKNOWN', message: errorMessage(error), exitCode: timedOut ? 3 : 1 }
    if (ctx.cmdlineArgs.get().includes('--json')) emit({ type: 'error', code: failure.code, message: failure.message })
    if (launch.verbose && error instanceof Error) process.stderr.write(`${printable(error.stack ?? '')}\n`)
  }
  if (failure && !launch.signal.aborted) process.stderr.write(printable(`dsh: ${failure.code}: ${failure.message}\n`))
  return failure?.exitCode ?? 0
}

/** The time ran out before the turn began, as when stdin never closes. */
class TimedOut extends HarnessError {
  constructor({ message }: LimitReached) {
    super(message, 'LIMIT_REACHED')
  }
}

async function runAndPrint(ctx: Context, emit: EmitJson): Promise<Failure | undefined> {
  const launch = ctx.keelLaunch
  const args = parseArguments(ctx.cmdlineArgs.get())
  const clock = new AbortController()
  const spent = ctx.get('keelBudget')?.beginRun((limit) => clock.abort(new TimedOut(limit)))
  const schema = args.outputSchema && (await (await import('./output-schema.ts')).OutputSchema.load(args.outputSchema))
  const input = await readInput(args, clock.signal)

  const { agent, dispose } = await openAgent(ctx, args.session)
  const storedId = ctx.get('sessionPersistence') && agent.id
  let outcome: TaskOutcome
  try {
    if (args.json) streamJsonEvents(agent, emit)
    if (isTerminal('stderr')) showProgress(ctx, agent)
    if (input.attachment) agent.inject(await attachmentMessage(input.attachment, agent.id))
    if (schema) schema.enforce(agent)
    const stopped = AbortSignal.any([launch.signal, clock.signal])
    // Only from the command line: piped text may be anybody's.
    const commanded = args.task.startsWith('/') ? await runCommand(ctx, agent, args.task, stopped) : undefined
    const running = commanded ?? runTask(agent, input.task)
    onAbort(launch.signal, () => agent.cancel({ kind: 'user' }, { keepInbox: true }))
    outcome = await running
  } finally {
    // If the log cannot be saved this throws, and the run does not count as finished.
    await dispose()
  }

  const failure = failureOfTurn(outcome.reason, storedId)
  try {
    const answer = !schema ? outcome.text : failure ? '' : schema.accept(outcome.text)
    if (args.json) emit({ type: 'final', text: answer })
    else if (answer || !failure) launch.stdout.write(`${isTerminal('stdout') ? printable(answer) : answer}\n`)
  } finally {
    if (isTerminal('stderr')) showSummary(agent.id, spent)
  }
  return failure
}

/** Node makes a stream when it is first touched, which is slow, and a pipe or a file needs none to be told apart. */
function isTerminal(name: 'stdout' | 'stderr'): boolean {
  return fstatSync(name === 'stdout' ? 1 : 2).isCharacterDevice() && process[name].isTTY
}
