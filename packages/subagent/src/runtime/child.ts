// Children that run in this process, each an agent with a log of its own.
import type { Agent, AgentHandle, AgentOptions, TaskOutcome } from '@dsh-keel/dsh-agent'
import { createTextMessage, createUserMessage, type ContentBlock, type UserMessage } from '@dsh-keel/dsh-llm'
import type { Session, SessionEvent } from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-system-prompt'
import type { SubagentDescriptor, SubagentRequest, SubagentResult } from './types.ts'

export interface ChildOptions {
  descriptor: SubagentDescriptor
  sessionId?: string
  seed?: readonly SessionEvent[]
  signal?: AbortSignal
  /** Runs once the child is confined, and before anyone else sees it. */
  setup?(child: Agent): void
}

/** A child has nobody to ask. */
const INTERACTIVE_TOOLS = ['ask_user_question']

const ROLE =
  'Another agent has delegated a task to you. Nobody can answer questions or approve anything. ' +
  'Do the task yourself; your last message is all that the other agent will see of your work.'

/** Starts an agent that ends, at the latest, with its parent. It has no task yet. */
export async function createChild(request: SubagentRequest, options: ChildOptions): Promise<AgentHandle> {
  const { parent, preset, agentOptions } = request
  const { descriptor, setup, ...rest } = options
  const { cwd, delegationDepth, agentPreset } = parent.session.header
  const handle = await parent.ctx.agents.create({
    ...rest,
    meta: {
      cwd,
      parentSession: parent.id,
      origin: 'subagent',
      delegationDepth: delegationDepth + 1,
      agentPreset: preset ?? agentPreset,
    },
    agentOptions: optionsUnder(parent, agentOptions),
    setup(_ctx, child) {
      child.session.append('subagent/descriptor', descriptor)
      shapeChild(child, parent, descriptor)
      setup?.(child)
    },
  })
  handle.agent.inject(noticeToChild(ROLE))
  return handle
}

/** The parent's options with the given ones on top. Another model need not have the parent's reasoning effort. */
export function optionsUnder({ options }: Agent, given: AgentOptions = {}): AgentOptions {
  const merged = { ...options, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) }
  const isSameModel = merged.provider === options.provider && merged.model === options.model
  return isSameModel ? merged : { ...merged, reasoningEffort: given.reasoningEffort }
}

export function shapeChild(child: Agent, parent: Agent, { persona, toolFilter }: SubagentDescriptor): void {
  confineToParent(child, parent)
  if (toolFilter) child.ctx.tools.restrict(toolFilter)
  if (persona !== undefined)
    child.ctx.systemPrompt.section({ name: 'deployment:persona', order: 0, text: persona, interpolate: false })
}

export function noticeToChild(text: string): UserMessage {
  return createTextMessage(text, { kind: 'plugin', plugin: 'subagent', form: 'notice' })
}

export function taskMessage(prompt: readonly ContentBlock[]): UserMessage {
  return createUserMessage({ content: [...prompt], source: { kind: 'plugin', plugin: 'subagent', form: 'task' } })
}

/** The reply that asked for the fork has calls with no results yet, so the copy stops short of it. */
export function beforeLastReply(session: Session): readonly SessionEvent[] {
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

export function resultOf({ text, reason }: TaskOutcome): SubagentResult {
  const output: ContentBlock[] = text ? [{ type: 'text', text }] : []
  switch (reason.kind) {
    case 'completed':
      return { output, stopReason: 'completed' }
    case 'error':
      return { output, stopReason: 'error', diagnostic: reason.error.message }
    case 'limit':
      return { output, stopReason: 'aborted', diagnostic: reason.message }
    case 'max-tokens':
      return { output, stopReason: 'max-tokens', diagnostic: reason.kind }
    default:
      return { output, stopReason: reason.kind === 'blocked' ? 'refusal' : 'aborted', diagnostic: reason.kind }
  }
}
