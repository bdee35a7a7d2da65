import type { Context } from '@deepseek-ai/cordis'
import type { Agent, TaskOutcome } from '@dsh-keel/dsh-agent'
import type {} from '@dsh-keel/dsh-commands'
import { HarnessError } from '@dsh-keel/dsh-common'
import { textOf } from '@dsh-keel/dsh-llm'

/** Runs a task that is a slash command, such as `/compact`, with any turn that it starts. Undefined if it is none. */
export async function runCommand(
  ctx: Context,
  agent: Agent,
  line: string,
  signal: AbortSignal,
): Promise<TaskOutcome | undefined> {
  const { session } = agent
  const firstSeq = session.seq
  const { result } = (await ctx.get('commands')?.execute(agent, line, [], signal)) ?? {}
  if (!result) return undefined
  signal.throwIfAborted()
  if (result.kind === 'error') throw new HarnessError(result.text, 'COMMAND_FAILED')

  await agent.whenIdle()
  const [end, reply] = [session.latest('turn/end'), session.latest('assistant/message')]
  return {
    text: reply && reply.seq >= firstSeq ? textOf(reply.data.message.content) : (result.text ?? ''),
    reason: end && end.seq >= firstSeq ? end.data.reason : { kind: 'completed' },
  }
}
