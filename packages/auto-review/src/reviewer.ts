import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { loggedCall, rootOf } from '@dsh-keel/dsh-approval'
import { clip, onAbort, sameJson, startTimer } from '@dsh-keel/dsh-common'
import { createTextMessage, type LlmCallConfig, type Reply, type TokenUsage } from '@dsh-keel/dsh-llm'
import { coerceArguments, type ToolDefinition, type ToolExecution } from '@dsh-keel/dsh-tools'
import { BriefWriter } from './brief.ts'
import { REVIEW_POLICY } from './policy.ts'
import { unclear, verdictOf, type Verdict } from './verdict.ts'

/** The data of an `auto-review/verdict` event. */
export interface VerdictRecord extends Verdict {
  callId?: string
  toolName: string
  /** Set when it was an escalation that was reviewed: what the call asked for. */
  escalation?: string
  /** These four are absent when the call was denied without asking a model. */
  provider?: string
  model?: string
  reply?: Pick<Reply, 'content' | 'finish'>
  usage?: TokenUsage
}

declare module '@dsh-keel/dsh-session' {
  interface SessionEventMap {
    'auto-review/verdict': VerdictRecord
  }
}

export interface ReviewerConfig {
  /** By default, the provider and the model of the session under review. */
  provider?: string
  model?: string
  reasoningEffort?: string
  maxTokens?: number
  timeoutMs: number
  /** A larger action is denied: shortening it would let the rest run unseen. */
  maxActionChars: number
}

export interface Action {
  readonly agent: Agent
  readonly callId: string | undefined
  readonly toolName: string
  readonly arguments: unknown
  /** The logged call whose tool made this one, if any did. */
  readonly outerCallId?: string
  /** The call on its way through the pipeline. The review of an escalation has none. */
  readonly exec?: ToolExecution
  readonly escalation?: string
  readonly signal: AbortSignal
}

const MAX_REASON_CHARS = 1000

/** Puts one action to the reviewing model, once, and logs the verdict. */
export class Reviewer {
  readonly #ctx: Context
  readonly #config: ReviewerConfig
  readonly #briefs = new BriefWriter()

  constructor(ctx: Context, config: ReviewerConfig) {
    this.#ctx = ctx
    this.#config = config
  }

  /** @throws the signal's reason if the call is cancelled, which is no verdict. */
  async review(action: Action): Promise<Verdict> {
    const { agent, callId, toolName, escalation, signal } = action
    const outcome = await this.#judge(action)
    signal.throwIfAborted()
    const reason = outcome.reason && clip(outcome.reason, MAX_REASON_CHARS)
    agent.session.append('auto-review/verdict', { callId, toolName, escalation, ...outcome, reason })
    return { decision: outcome.decision, risk: outcome.risk, reason }
  }

  async #judge(action: Action): Promise<Omit<VerdictRecord, 'toolName'>> {
    const { agent, callId, outerCallId, toolName: name, arguments: args, escalation } = action
    const { session } = agent
    const call = loggedCall(session, outerCallId ?? callId ?? '')
    if (!call) return unclear('The call is not in the log: only calls that a model made can be reviewed.')
    const tool = this.#ctx.tools.get(name, agent)
    if (!tool) return unclear(`There is no tool "${name}".`)
    if (outerCallId === undefined && !(call.name === name && (await cameFrom(call.args, action, tool)))) {
      return unclear('The call differs from the one in the log.')
    }
    if (!session.header.cwd) return unclear('The session has no working folder.')
    const route = this.#route(agent)
    if (!route) return unclear('No model is selected to review the call.')

    const { description, parameters } = tool
    const mode = outerCallId === undefined ? 'native' : 'nested'
    const pending = JSON.stringify({ mode, name, description, parameters, arguments: args, escalation })
    if (pending.length > this.#config.maxActionChars) {
      return unclear(`The call has ${pending.length} characters, more than maxActionChars allows.`)
    }
    const root = rootOf(this.#ctx, session)
    const brief = this.#briefs.write(session, root, pending, loggedCall(session, callId ?? '')?.seq)
    const { content, finish, usage } = await this.#ask(action, route, brief)
    const reply = { content, finish }
    return { ...verdictOf(reply), provider: route.provider, model: route.model, reply, usage }
  }

  #route({ session }: Agent): LlmCallConfig | undefined {
    const current = session.requestHeader()?.config
    const { provider = current?.provider, model = current?.model, reasoningEffort, maxTokens } = this.#config
    if (!provider || !model) return undefined
    return {
      provider,
      model,
      temperature: 0,
      ...(reasoningEffort && { reasoningEffort }),
      ...(maxTokens && { maxTokens }),
    }
  }

  async #ask({ agent, signal }: Action, route: LlmCallConfig, brief: string): Promise<Reply> {
    const { timeoutMs } = this.#config
    const waiting = new AbortController()
    const stops = [onAbort(signal, () => waiting.abort(signal.reason)), startTimer(timeoutMs, () => waiting.abort())]
    const messages = Object.freeze([createTextMessage(brief, { kind: 'plugin', plugin: 'auto-review' })])
    const request = { ...route, system: REVIEW_POLICY, messages, sessionId: agent.id, signal: waiting.signal }
    const reply = await this.#ctx.llm.attempt(request, { scope: agent })
    for (const stop of stops) stop()
    if (!waiting.signal.aborted) return reply
    return {
      ...reply,
      finish: { kind: 'error', failure: { code: 'TIMEOUT', message: `No verdict in ${timeoutMs} ms.` } },
    }
  }
}

/**
 * Whether an action's arguments are those that the model sent. The log keeps them as they came, while the pipeline
 * mends their types and lets the tool put them in their final form.
 */
async function cameFrom(sent: unknown, { arguments: args, exec }: Action, tool: ToolDefinition): Promise<boolean> {
  const mended = coerceArguments(tool.parameters, sent)
  if (sameJson(sent, args) || sameJson(mended, args)) return true
  return exec !== undefined && sameJson(await tool.prepareArguments?.(mended, exec), args)
}
