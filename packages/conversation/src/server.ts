// `--base-url` holds for one run, but a session keeps its provider. Without the flag, the history of a session with a
// local model would go to that provider's usual address. The logged address is never used: a log may be a stranger's.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { printable, sameJson, usageError } from '@dsh-keel/dsh-common'

/**
 * Logs the address that `--base-url` gives this run, and refuses a session that would lose its own unasked.
 * @param isChosen The caller has named the model, and so knows where the session goes.
 */
export function keepServer(ctx: Context, { session, options }: Agent, isChosen: boolean): void {
  const defaults = ctx.get('agentDefaultModel')
  const before = session.latest('model/server')?.data ?? {}
  if (before.url && before.provider === options.provider && !isChosen && !defaults?.pinned) {
    const ways = 'Give --base-url again, or choose a model with --model.'
    throw usageError(printable(`This session last ran with --base-url ${before.url}. ${ways}`))
  }
  const now = defaults?.server ? { provider: defaults.currentSelection().provider, url: defaults.server } : {}
  if (!sameJson(before, now)) session.append('model/server', now)
}
