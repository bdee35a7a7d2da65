import type { Context } from '@deepseek-ai/cordis'
import { didYouMean, errorMessage, HarnessError } from '@dsh-keel/dsh-common'

export function invalidConfig(message: string): HarnessError {
  return new HarnessError(message, 'INVALID_CONFIG')
}

/** A suffix for an error message: the nearest valid name, or else all of them. */
export function suggest(name: string, valid: readonly string[]): string {
  return didYouMean(name, valid) || ` Use one of: ${valid.join(', ')}.`
}

/** Runs a check that needs the other plugins to be loaded. Under `dsh`, a throw ends the process. */
export function checkAfterBoot(ctx: Context, check: () => void): void {
  let unloaded = false
  ctx.effect(() => () => void (unloaded = true), 'boot check')
  const run = (): void => {
    try {
      if (!unloaded) check()
    } catch (error) {
      ctx.logger.error('%s', errorMessage(error))
      ctx.get('appExit')?.(1)
    }
  }
  // A boot that fails is the host's to report.
  ctx
    .get('keelLaunch')
    ?.ready()
    .then(run, () => {})
}
