import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import type { ApprovalOutcome, PendingApproval } from '@dsh-keel/dsh-approval'
import { isReviewRequest } from '@dsh-keel/dsh-auto-review'
import { HarnessError, isRecord, sameJson, sessionTempDir } from '@dsh-keel/dsh-common'
import { LlmError, textOf, type GenerateOptions, type StreamChunk, type UserMessage } from '@dsh-keel/dsh-llm'
import { EXIT_PLAN_MODE } from '@dsh-keel/dsh-plan-mode'
import { escalatePolicy } from '@dsh-keel/dsh-sandbox'
import { callIn } from '@dsh-keel/dsh-session'
import { RUN_CODE_NAME, type ToolExecution, type ToolResult } from '@dsh-keel/dsh-tools'
import {
  blockChunks,
  escalationOf,
  wasAutomatic,
  wasCutShort,
  wasStopped,
  type RecordedCall,
  type RecordedStep,
  type RecordedTurn,
  type Settings,
} from './recording.ts'
import { repeatRestores, restoresBefore } from './restores.ts'
import { namesSpillFile, withTempDir } from './volatile.ts'

/** Tools whose results came from a person, another session, the web or a program that this machine may lack. */
const ANSWERED_FROM_RECORD = [
  'subagent',
  'subagent_fork',
  'ask_user_question',
  EXIT_PLAN_MODE,
  'web_fetch',
  'web_search',
  'lsp',
]
/**
 * Plugins whose messages came from outside the session: piped data, a subagent's report, the output of `!command`, the
 * notice of `/jobs stop`, an MCP server's prompt and a batch's notice. Every other plugin's are made again.
 */
const OUTSIDE_SENDERS = ['headless', 'subagent', 'user-shell', 'jobs', 'mcp-client', 'batch']

const FIRST = { prepend: true }

/** Stands in for everything outside the plugins: the model, the reviewer and the person. */
export class Player {
  readonly #agent: Agent
  readonly #turns: readonly RecordedTurn[]
  readonly #policyOnly: boolean
  /** The permission was chosen for this replay, and is not the record's. */
  readonly #ownPermission: boolean
  /** The recorded approvals and verdicts that have been given again. */
  readonly #used = new WeakSet<object>()
  #at = { turn: 0, step: 0 }

  constructor(agent: Agent, turns: readonly RecordedTurn[], policyOnly: boolean) {
    this.#agent = agent
    this.#turns = turns
    this.#policyOnly = policyOnly
    this.#ownPermission = agent.ctx.get('keelLaunch')?.permission !== undefined
  }

  /** `ctx` hears every request and call, the agent's or not, so that none gets past the record. */
  install(ctx: Context): void {
    const own = this.#agent.ctx
    // After the calls of one step, and before the prompt of the next is assembled.
    own.on(
      'session/event',
      (_session, { type }) => type === 'step/end' && queueMicrotask(() => this.#prepare(this.#step(1))),
    )
    own.on('agent/pre-step', ({ turn, step }, next) => (this.#enter(turn, step), next()), FIRST)
    // Only the last attempt of a step is played.
    own.on('agent/request-error', () => undefined, FIRST)
    own.on('approval/request', (request) => this.#answer(request), FIRST)
    own.on('tools/pre-execute', (exec, next) => (this.#stopIfCutShort(exec), next()), FIRST)
    ctx.on('llm/stream', (request) => this.#stream(request), FIRST)
    ctx.on('tools/execute', (exec, next) => (this.#mayRun(exec) ? next() : this.#standIn(exec)), FIRST)
  }

  /** Opens each recorded turn that no plugin has opened by itself. */
  async play(): Promise<void> {
    const agent = this.#agent
    for (const [index, turn] of this.#turns.entries()) {
      if ((agent.session.latest('turn/start')?.data.turn ?? 0) > index) continue
      const inputs = turn.claimed.filter(isFromOutside)
      const opener = inputs.pop() ?? turn.claimed.at(-1) ?? turn.steps[0]?.entered[0]
      if (!opener) throw new HarnessError(`The record does not say what opened turn ${index + 1}.`, 'NOT_REPLAYABLE')
      if (!this.#policyOnly) await repeatRestores(agent, restoresBefore(turn))
      this.#prepare(turn.steps[0])
      for (const message of inputs) agent.inject(message)
      agent.followup(opener as UserMessage)
      await agent.whenIdle()
    }
  }

  #enter(turn: number, step: number): void {
    this.#at = { turn, step }
    const recorded = this.#turns[turn - 1]
    // The record has no reply for this step. If a listener ended the recorded turn, it gets the chance to do so again;
    // otherwise the replay stops here.
    if (!this.#step() && (!recorded || wasStopped(recorded))) this.#stop()
  }

  /** Applies the model, plan mode and permission that were in force at this step of the record. */
  #prepare(step: RecordedStep | undefined): void {
    const { session } = this.#agent
    if (step?.config) this.#agent.selectModel(step.config)
    if (step?.plan !== undefined) this.#setPlanMode(step.plan)
    const current: Settings = {
      ...session.latest('permission/preset')?.data,
      ...session.latest('sandbox/mode')?.data,
      ...session.latest('approval/policy')?.data,
    }
    const wanted = { ...current, ...(!this.#ownPermission && current.mode && step?.settings) }
    if (wanted.mode === 'danger-full-access' && !this.#policyOnly) wanted.mode = 'workspace-write'
    if (sameJson(wanted, current)) return
    if (wanted.preset) session.append('permission/preset', { preset: wanted.preset })
    if (wanted.mode) session.append('sandbox/mode', { mode: wanted.mode })
    if (wanted.policy) session.append('approval/policy', { policy: wanted.policy })
  }

  #setPlanMode(isOn: boolean): void {
    const agent = this.#agent
    const planMode = agent.ctx.get('planMode')
    // A session has the plan tool from the moment it first plans, even if it stops again before its next step.
    if (!agent.session.latest('plan/mode')) planMode?.set(agent, true)
    planMode?.set(agent, isOn)
  }

  async *#stream(request: GenerateOptions): AsyncIterable<StreamChunk> {
    const review = isReviewRequest(request) && this.#next(this.#call()?.verdicts)?.reply
    if (review) return yield* blockChunks(review.content, { type: 'finish', reason: review.finish })

    const isStep =
      request.sessionId === this.#agent.id && request.messages.at(-1) === this.#agent.session.deriveMessages().at(-1)
    if (!isStep) throw new LlmError('The record holds no reply to this side request.', 'NOT_RECORDED')
    const chunks = this.#step()?.chunks
    if (!chunks) return this.#stop()

    // Messages that a person or another session sent during this step are queued for the next one.
    const following = this.#step(1)
    for (const message of following?.claimed.filter(isFromOutside) ?? []) this.#agent.inject(message)
    yield* withTempDir(chunks, () => sessionTempDir(this.#agent.id))
    const last = chunks.at(-1)
    if (last?.type === 'finish' && last.reason.kind === 'error' && wasStopped(this.#turn()!)) this.#stop()
  }

  #answer(request: PendingApproval): ApprovalOutcome {
    const { approvals = [] } = this.#call(request.callId) ?? this.#call() ?? {}
    const isEscalation = request.escalation !== undefined && !request.grants
    const answer = this.#next(approvals.filter((each) => each.isEscalation === isEscalation && !wasAutomatic(each)))
    // The reason for a refusal is part of what the model is told.
    if (answer?.note) request.refuse(answer.note)
    // Later calls used a host or folder that was allowed for longer, and the record has no answer for them.
    if (request.grants && (answer?.sessionScope || answer?.projectScope)) return request.allowForSession()
    return answer?.outcome ?? 'unavailable'
  }

  #next<T extends object>(recorded: readonly T[] = []): T | undefined {
    const next = recorded.find((each) => !this.#used.has(each))
    if (next) this.#used.add(next)
    return next
  }

  #stopIfCutShort(exec: ToolExecution): void {
    const call = this.#call(exec.callId)
    if (!exec.parent && wasStopped(this.#turn()!) && (!call || wasCutShort(call))) this.#stop()
  }

  /** A call that asks to leave the sandbox never runs, whoever approves it. */
  #mayRun({ name, callId, arguments: args, agent }: ToolExecution): boolean {
    if (namesSpillFile(this.#call(callId)?.arguments ?? '')) return false
    // A program changes nothing by itself, and its calls come here one by one.
    if (name === RUN_CODE_NAME) return agent === this.#agent
    const asked = isRecord(args) ? args.sandbox_permissions : undefined
    const leavesSandbox = asked !== undefined && asked !== 'workspace-write'
    return agent === this.#agent && !this.#policyOnly && !leavesSandbox && !ANSWERED_FROM_RECORD.includes(name)
  }

  /** Takes the place of a tool's body, which is also where an escalation is asked for. */
  async #standIn(exec: ToolExecution): Promise<ToolResult> {
    const call = exec.agent === this.#agent ? this.#call(exec.callId) : undefined
    const escalation = call && escalationOf(call)
    if (escalation) {
      const refusal = await this.#escalate(exec).then(
        () => undefined,
        (error: unknown) => error,
      )
      const wasGranted = escalation.outcome === 'allowed-once'
      if (wasGranted && refusal) throw refusal
      if (!wasGranted && !refusal) {
        throw new HarnessError('this call is now granted the access that it was refused in the record', 'NOT_RECORDED')
      }
    }
    return this.#recordedResult(exec, call)
  }

  async #escalate({ name: toolName, callId, arguments: args, signal }: ToolExecution): Promise<void> {
    const agent = this.#agent
    const policy = agent.ctx.get('sandboxPolicy')?.resolve({ session: agent.session })
    const { sandbox_permissions: permissions, justification } = args as Record<string, string | undefined>
    const context = { approver: agent.ctx.get('approval'), agent, toolName, callId, arguments: args, signal }
    if (policy) await escalatePolicy(policy, { permissions, justification, subject: 'call' }, context)
  }

  #recordedResult(exec: ToolExecution, call: RecordedCall | undefined): ToolResult {
    const recorded = call?.result
    if (!recorded)
      throw new HarnessError('this call does not run in a replay, and the record has no result for it', 'NOT_RECORDED')
    if (!this.#step(1) && !wasStopped(this.#turn()!)) exec.concludeTurn()
    const { content, isError } = recorded.message.content[0]
    if (isError) return { isError, content, error: { message: textOf(content), info: recorded.error } }
    return { isError: false, content, value: call.value ?? null, meta: recorded.meta }
  }

  #stop(): void {
    this.#agent.cancel({ kind: 'hook', reason: 'the record of this turn ends here' }, { keepInbox: true })
  }

  #turn(): RecordedTurn | undefined {
    return this.#turns[this.#at.turn - 1]
  }

  #step(ahead = 0): RecordedStep | undefined {
    return this.#turn()?.steps[this.#at.step - 1 + ahead]
  }

  /** By default, the call that is being decided. */
  #call(id: string | undefined = this.#latestCallId()): RecordedCall | undefined {
    return this.#step()?.calls.find((call) => call.id === id)
  }

  #latestCallId(): string | undefined {
    const { session } = this.#agent
    const [outer, inner] = [session.latest('tool/call'), session.latest('tool/ptc-dispatch-start')]
    const latest = inner && inner.seq > (outer?.seq ?? -1) ? inner : outer
    return latest && callIn(latest)?.callId
  }
}

function isFromOutside({ source }: UserMessage): boolean {
  return source.kind === 'user' || (source.kind === 'plugin' && OUTSIDE_SENDERS.includes(source.plugin))
}
