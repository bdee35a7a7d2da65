import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { callIn } from '@dsh-keel/dsh-session'
import { sessionPolicy } from './access.ts'

/** When a session is resumed, deletes the temporary file of a `write` or `edit` during which its process was killed. */
export async function cleanUpInterruptedChanges(ctx: Context, agent: Agent): Promise<void> {
  const { session } = agent
  // A crash can only have hit the last step that made calls.
  const last = session.latest('tool/call')?.data
  if (!last) return
  let isLastStep = false
  for (const event of session.eventsOfType('tool/call', 'tool/ptc-dispatch-start')) {
    if (event.type === 'tool/call') isLastStep = event.data.turn === last.turn && event.data.step === last.step
    const call = isLastStep && callIn(event)
    if (!call || !['write', 'edit'].includes(call.name)) continue
    try {
      const args = JSON.parse(call.arguments) as { file_path: string }
      const options = { cwd: session.header.cwd, policy: sessionPolicy(ctx, agent) }
      const target = await ctx.fs.resolve(await ctx.fs.spellingOf(args.file_path, options), options)
      await ctx.fs.cleanUpAfterCrash(target, options.policy)
    } catch {
      // A call with bad arguments, or for a place that cannot be reached, wrote nothing.
    }
  }
}
