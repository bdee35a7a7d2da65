import { fstatSync } from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@dsh-keel/dsh-budget'
import { readFrontEndArgs } from '@dsh-keel/dsh-command-line'
import { errorCode, errorMessage, HarnessError, placesOf, printable, usageError } from '@dsh-keel/dsh-common'
import { continuesSession, inputOf, openConversation, type RunResult } from '@dsh-keel/dsh-conversation'
import type { LimitReached } from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-session/persistence'
import { failureOfTurn, type Failure } from './ending.ts'
import { readInput, readSchema } from './input.ts'
import { reportSpend } from '@dsh-keel/dsh-session-view/spend'
import { streamJsonEvents, type EmitJson } from './json-events.ts'
import { announceWaits, showProgress, showSummary } from './progress.ts'

const LATE_INPUT_TASK = 'The input for the task above came late, and is attached. Finish the task with it.'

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
  const { cwd, env } = placesOf(ctx)
  const { flags, task: typed, wantsStdin } = readFrontEndArgs('headless', ctx.cmdlineArgs.get())
  const clock = new AbortController()
  ctx.get('keelBudget')?.beginRun((limit) => clock.abort(new TimedOut(limit)))
  const signal = AbortSignal.any([launch.signal, clock.signal])
  const schema = flags.outputSchema === undefined ? undefined : await readSchema(flags.outputSchema, cwd)
  const { task, data, lateData } = await readInput(typed, wantsStdin, env, signal)
  if (!task && !continuesSession(flags)) {
    throw usageError('No task was given. Pass it as an argument or on stdin: dsh --profile headless "your task"')
  }

  const chat = await openConversation(ctx, flags, { choices: { plan: flags.plan } })
  let result: RunResult
  try {
    if (flags.json) streamJsonEvents(chat, emit)
    if (isTerminal('stderr')) showProgress(ctx, chat, env)
    announceWaits(ctx, chat, flags.json ? emit : undefined)
    // Commands and mentions of images come only from the command line: piped text may be anybody's.
    const images = await chat.attach(task === typed ? task : '', flags.image)
    result = await chat.run(inputOf(task, images), { schema, data, signal, commands: task === typed, goOn: true })
    const late = result.reason.kind === 'completed' && !result.next ? await lateData?.() : undefined
    if (late) result = await chat.run(LATE_INPUT_TASK, { schema, data: late, signal })
    // An empty session is not stored, so there would be no id to print.
    if (result.next?.like) throw usageError('A run starts a new session unless it has --continue or --resume.')
    if (result.next) {
      const next = await openConversation(ctx, result.next)
      result.text = next.id
      await next.close()
    }
  } finally {
    // If the log cannot be saved this throws, and the run does not count as finished.
    await chat.close()
  }

  const { text, reason } = result
  const failure = failureOfTurn(reason, ctx.get('sessionPersistence') && chat.id)
  if (flags.json) emit({ type: 'final', text, spend: reportSpend(chat.spend) })
  else if (text || !failure) launch.stdout.write(`${isTerminal('stdout') ? printable(text) : text}\n`)
  if (isTerminal('stderr')) await showSummary(chat, env)
  return failure
}

/** Node makes a stream when it is first touched, which is slow, and a pipe or a file needs none to be told apart. */
function isTerminal(name: 'stdout' | 'stderr'): boolean {
  return fstatSync(name === 'stdout' ? 1 : 2).isCharacterDevice() && process[name].isTTY
}
