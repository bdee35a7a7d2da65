import type { Context } from '@deepseek-ai/cordis'
import type { Agent, PreStepDecision } from '@dsh-keel/dsh-agent'
import { Dispatcher, errorMessage, untilAborted } from '@dsh-keel/dsh-common'
import { estimateTokens, textOf } from '@dsh-keel/dsh-llm'
import { renderPart, renderPrompt, type PromptPart } from '@dsh-keel/dsh-system-prompt'

/** One piece of a first request. */
export interface Part {
  /** A `message` is one that a plugin adds before the first step, such as AGENTS.md. */
  readonly kind: 'section' | 'context' | 'message' | 'tool'
  readonly name: string
  readonly plugin: string
  readonly tokens: number
  /** For a tool, its schema as JSON. */
  readonly text: string
}

export interface FirstRequest {
  readonly system: string
  readonly tools: readonly object[]
  readonly parts: readonly Part[]
}

/** What the first request of `agent` would hold besides the task. */
export async function assembleFirstRequest(
  ctx: Context,
  agent: Agent | undefined,
  signal: AbortSignal,
): Promise<FirstRequest> {
  const events = new Dispatcher(ctx)
  const assembly = await untilAborted(ctx.systemPrompt.assemble({ agent, signal }), signal)
  // A part with no owner was added by a listener.
  const listeners = events.listenerNames(agent, 'system-prompt/assemble').join(', ') || 'unknown'
  const rendered = (kind: Part['kind'], parts: readonly PromptPart[]): Part[] =>
    parts.map((each) => part(kind, each.name, each.plugin ?? listeners, renderPart(each, assembly.variables)))

  const parts = [
    ...rendered('section', assembly.sections),
    ...rendered('context', assembly.contexts),
    ...(agent ? await openingMessages(ctx, events, agent, signal) : []),
    ...assembly.tools.map((tool) =>
      part('tool', tool.name, ctx.get('tools')?.ownerOf(tool.name, agent) ?? listeners, JSON.stringify(tool)),
    ),
  ]
  return { system: renderPrompt(assembly), tools: assembly.tools, parts: parts.filter(({ text }) => text) }
}

async function openingMessages(ctx: Context, events: Dispatcher, agent: Agent, signal: AbortSignal): Promise<Part[]> {
  const offer = { agent, turn: 1, step: 1, signal, messages: [...agent.inbox.nextStep] }
  const enter = (): PreStepDecision => ({ kind: 'enter', messages: offer.messages })
  try {
    const decision = await untilAborted(events.waterfall(agent, 'agent/pre-step', [offer], enter), signal)
    return (decision.kind === 'enter' ? decision.messages : []).map(({ source, content }) => {
      const { kind, plugin = kind, form = kind } = source as { kind: string; plugin?: string; form?: string }
      return part('message', form, plugin, textOf(content, '\n'))
    })
  } catch (error) {
    // A listener may count on a task, and there is none.
    ctx.logger.warn('Messages from agent/pre-step listeners are left out: %s', errorMessage(error))
    return []
  }
}

function part(kind: Part['kind'], name: string, plugin: string, text: string): Part {
  return { kind, name, plugin, tokens: estimateTokens(text), text }
}
