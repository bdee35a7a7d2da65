import type { Context } from '@deepseek-ai/cordis'
import { runHeadless } from './run.ts'

export const name = 'headless'
export const inject: string[] = ['agents', 'keelLaunch', 'cmdlineArgs', 'appExit']

/** Runs one task once every row is active, then ends the process. */
export function apply(ctx: Context): void {
  const { keelLaunch: launch, appExit } = ctx
  const run = async (): Promise<void> => {
    const exitCode = await runHeadless(ctx)
    // On a signal the host is already leaving, with the signal's code.
    if (!launch.signal.aborted) appExit(exitCode)
  }
  // The host reports a failed boot.
  launch.ready().then(run, () => {})
}
