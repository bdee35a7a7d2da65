import { runTask, type Agent, type TaskOutcome } from '@dsh-keel/dsh-agent'
import { HarnessError, onAbort } from '@dsh-keel/dsh-common'
import { createTextMessage } from '@dsh-keel/dsh-llm'
import type { Session, SessionEvent } from '@dsh-keel/dsh-session'

export interface ChildRequest {
  prompt: string
  preset: string | undefined
  /** Start from a copy of the parent's history. */
  fork: boolean
}

export interface Child {
  readonly id: string
  /** Its answer, once its log is closed. It rejects if the child did not finish its task. */
  readonly answer: Promise<string>
}

/** A child has nobody to ask. */
const INTERACTIVE_TOOLS = ['ask_user_question']

const ROLE =
  'Another agent has delegated a task to you. Nobody can answer questions or approve anything. ' +
  'Do the task yourself; your last message is all that the other agent will see of your work.'

/** Starts an agent in a log of its own. It is cancelled by `signal`, and ends with its parent. */
export async function startChild(parent: Agent, request: ChildRequest, signal: AbortSignal): Promise<Child> {
  const { cwd, delegationDepth, agentPreset } = parent.session.header
  const { agent, dispose } = await parent.ctx.agents.create({
    meta: {
      cwd,
      parentSession: parent.id,
      origin: 'subagent',
      delegationDepth: delegationDepth + 1,
      agentPreset: request.preset ?? agentPreset,
    },
    seed: request.fork ? beforeLastReply(parent.session) : undefined,
    agentOptions: parent.options,
    setup: (_ctx, child) => confineToParent(child, parent),
    signal,
  })

  const run = async (): Promise<string> => {
    agent.inject(createTextMessage(ROLE, { kind: 'plugin', plugin: 'subagent', form: 'notice' }))
    const running = runTask(
      agent,
      createTextMessage(request.prompt, { kind: 'plugin', plugin: 'subagent', form: 'task' }),
    )
    const unlink = onAbort(signal, () => agent.cancel({ kind: 'parent' }))
    try {
      return answerOf(await running)
    } finally {
      unlink()
      await dispose()
    }
  }
  return { id: agent.id, answer: run() }
}

/** The reply that asked for the fork has calls with no results yet, so the copy stops short of it. */
function beforeLastReply(session: Session): readonly SessionEvent[] {
  return session.snapshotEvents(
    0,
    session.openTurn === undefined ? undefined : session.latest('assistant/message')?.seq,
  )
}

/** Whatever its preset says, a child has its parent's sandbox mode, and no tool or call that its parent is refused. */
function confineToParent(child: Agent, parent: Agent): void {
  const mode = parent.session.latest('sandbox/mode')?.data
  if (mode && mode.mode !== child.session.latest('sandbox/mode')?.data.mode) child.session.append('sandbox/mode', mode)

  const { tools } = child.ctx
  const withheld = (name: string): boolean => INTERACTIVE_TOOLS.includes(name) || !tools.get(name, parent)
  tools.restrict({
    deny: tools
      .schemas()
      .map(({ name }) => name)
      .filter(withheld),
  })
  // The list above cannot name the tools that come later, as an MCP server's may.
  tools.guard(({ name }) =>
    withheld(name) && tools.get(name) ? `${name} is not available to this subagent` : undefined,
  )
  tools.inheritGuards(parent)
}

function answerOf({ text, reason }: TaskOutcome): string {
  if (reason.kind === 'completed') return text || '(no answer)'
  const why = reason.kind === 'error' ? reason.error.message : reason.kind === 'limit' ? reason.message : reason.kind
  throw new HarnessError(
    `the subagent did not finish: ${why}${text && `\nIts last message:\n${text}`}`,
    'SUBAGENT_FAILED',
  )
}
