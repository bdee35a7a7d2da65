import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { readFrontEndArgs } from '@dsh-keel/dsh-command-line'
import { errorMessage, HarnessError, onAbort, placesOf, printable } from '@dsh-keel/dsh-common'
import { Chat } from './chat.ts'
import { ProcessTerminal } from './tty/device.ts'
import { NOTIFY_WAYS, type NotifyWay } from './tty/notifier.ts'

export const name = 'terminal'
export const inject: string[] = ['agents', 'llm', 'keelLaunch', 'cmdlineArgs', 'appExit']

export interface Config {
  /** How many earlier messages the history file keeps. With 0, no file is read or written. */
  historySize: number
  /** How to say that the agent waits or has finished. */
  notify: NotifyWay
}

export const Config: Schema<Partial<Config>, Config> = Schema.object({
  historySize: Schema.natural().default(1000),
  notify: Schema.union(NOTIFY_WAYS).default('auto'),
})

/** Opens a chat once every row is active. */
export function apply(ctx: Context, config: Config): void {
  const { keelLaunch: launch, appExit } = ctx
  const start = async (): Promise<void> => {
    const { flags, task } = readFrontEndArgs('terminal', ctx.cmdlineArgs.get())
    requireTerminal(placesOf(ctx).env.TERM)
    const chat = new Chat(ctx, new ProcessTerminal(placesOf(ctx).env), { ...config, exit: appExit })
    // Shutting down can take seconds, during which Ctrl-C must work as it does in a shell.
    onAbort(launch.signal, () => void chat.close())
    const picksSession = flags.sessionId === ''
    const session = picksSession ? { ...flags, sessionId: undefined } : flags
    await chat.start({ session, task: task.trim(), images: flags.image, plan: flags.plan, picksSession })
  }
  const fail = (error: unknown): void => {
    if (launch.signal.aborted) return
    const text = launch.verbose && error instanceof Error ? (error.stack ?? error.message) : errorMessage(error)
    process.stderr.write(printable(`dsh: ${text}\n`))
    appExit(1)
  }
  // The host reports a failed boot.
  launch.ready().then(
    () => start().catch(fail),
    () => {},
  )
}

function requireTerminal(term: string | undefined): void {
  const problem = !process.stdin.isTTY
    ? 'stdin is not one'
    : !process.stdout.isTTY
      ? 'stdout is not one'
      : term === 'dumb' && 'TERM=dumb cannot move the cursor'
  if (!problem) return
  const fix = 'In a script or a pipe, use: dsh --profile headless "task"'
  throw new HarnessError(`The chat needs a terminal, and ${problem}. ${fix}`, 'NOT_A_TERMINAL')
}
