import type { Context } from '@deepseek-ai/cordis'
import { createTextMessage, textOf, type UserMessage } from '@dsh-keel/dsh-llm'
import type { Session, TurnEndReason } from '@dsh-keel/dsh-session'
import type { AssembleContext } from '@dsh-keel/dsh-system-prompt'
import type { Agent, ModelSelection } from './types.ts'

export interface TaskOutcome {
  /** The last non-empty assistant text since the task was given. */
  text: string
  /** How the last turn ended. A task that was cancelled before its turn began counts as `interrupted`. */
  reason: TurnEndReason
}

/** Gives an agent a task, as a person's own words if it is a string, and waits until the agent is idle. */
export async function runTask(agent: Agent, task: string | UserMessage): Promise<TaskOutcome> {
  const firstSeq = agent.session.seq
  agent.followup(typeof task === 'string' ? createTextMessage(task) : task)
  await agent.whenIdle()
  return outcomeSince(agent.session, firstSeq)
}

/** The outcome of the turns that were logged from `firstSeq` on. */
export function outcomeSince(session: Session, firstSeq: number): TaskOutcome {
  let text = ''
  for (let seq = session.seq - 1; seq >= firstSeq && !text; seq--) {
    const event = session.eventAt(seq)
    if (event?.type === 'assistant/message') text = textOf(event.data.message.content)
  }
  const end = session.latest('turn/end')
  return { text, reason: end && end.seq >= firstSeq ? end.data.reason : { kind: 'interrupted' } }
}

/** The provider that a person means. `deepseek` is short for `deepseek-official`, unless a provider has that very name. */
export function providerNamed(name: string, known: readonly string[]): string {
  return name === 'deepseek' && !known.includes(name) ? 'deepseek-official' : name
}

/** What `ctx.systemPrompt.assemble` takes to give an agent's own prompt. */
export function assembleContextFor(agent: Agent, signal?: AbortSignal): AssembleContext {
  return { agent, scope: agent, ...(signal && { signal }) }
}

/** Routes an agent's requests to `selection.current`, which its owner may change at any time. */
export function installModelSelection(
  agentCtx: Context,
  selection: { current: ModelSelection | undefined },
): () => void {
  return agentCtx.on('agent/request', async (_payload, next) => {
    const config = await next()
    return selection.current ? { ...config, reasoningEffort: undefined, ...selection.current } : config
  })
}
