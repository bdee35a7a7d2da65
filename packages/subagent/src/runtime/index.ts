import { Service, type Context } from '@deepseek-ai/cordis'
import type { Agent, AgentHandle } from '@dsh-keel/dsh-agent'
import { didYouMean, Dispatcher, errorCode, randomUUID } from '@dsh-keel/dsh-common'
import { createUserMessage, type ContentBlock, type MessageSource } from '@dsh-keel/dsh-llm'
import type {} from '@dsh-keel/dsh-session/persistence'
import { assertObjectJsonSchema } from '@dsh-keel/dsh-tools'
import { reportSpending } from '../spending.ts'
import { createChild, optionsUnder, shapeChild, taskMessage } from './child.ts'
import { foldSubagentDescriptor, snapshotSubagentDescriptor } from './descriptor.ts'
import { descendantsOf, type SubagentDescendant } from './family.ts'
import { LastingChildren } from './lasting.ts'
import { stockProvider } from './providers.ts'
import {
  SubagentDepthError,
  SubagentError,
  type SubagentListEntry,
  type SubagentProvider,
  type SubagentRequest,
  type SubagentResult,
  type SubagentRun,
  type SubagentRunInfo,
  type SubagentStartRequest,
} from './types.ts'

export * from './descriptor.ts'
export * from './types.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    subagents: SubagentRuntime
  }
}

export interface ContinuableStart {
  provider: string
  label: string
  childId?: string
  request: Omit<SubagentRequest, 'label' | 'outputSchema'>
  /** Cancels the start, and not the child's work. */
  signal?: AbortSignal
}

export type InterruptAuthority = { kind: 'user'; parentSessionId: string } | { kind: 'ancestor'; agent: Agent }

/** Adds to a lasting child each time that it starts or resumes. What it returns is called when the child stops. */
export type ContinuableSetup = (childCtx: Context) => (() => void) | void

export const NO_START_CAPABILITIES: SubagentProvider['capabilities'] = Object.freeze({
  outputSchema: false,
  depthLimit: false,
  toolFilter: false,
  persona: false,
})

/** The capability that each option of a request needs. */
const CAPABILITIES = [
  ['outputSchema', 'outputSchema'],
  ['maxDepth', 'depthLimit'],
  ['toolFilter', 'toolFilter'],
  ['persona', 'persona'],
] as const

/** `ctx.subagents`: starts child agents, for the `subagent` tools and for plugins. */
export class SubagentRuntime extends Service {
  private readonly providers = new Map(
    (['spawn', 'fork'] as const).map((name) => [name as string, stockProvider(name)]),
  )
  private readonly setups = new Set<ContinuableSetup>()
  private readonly events: Dispatcher
  private readonly lasting: LastingChildren

  constructor(ctx: Context) {
    super(ctx, 'subagents')
    this.events = new Dispatcher(ctx)
    this.lasting = new LastingChildren(ctx, ({ id, session }) => {
      const { provider } = session.latest('subagent/descriptor')!.data
      return this.announce(ctx.get('agents')?.get(session.header.parentSession!), { provider, id, local: true })
    })
    reportSpending(ctx)
  }

  list(): string[] {
    return [...this.providers.keys()]
  }

  getProvider(name: string): SubagentProvider | undefined {
    return this.providers.get(name)
  }

  registerProvider(provider: SubagentProvider): () => void {
    const { providers, events } = this
    const { name } = provider
    if (providers.has(name))
      throw new SubagentError(`There is already a subagent provider "${name}".`, 'DUPLICATE_PROVIDER')
    return this.ctx.effect(() => {
      providers.set(name, provider)
      events.broadcast('subagent/provider-added', provider)
      return () => {
        providers.delete(name)
        events.broadcast('subagent/provider-removed', name)
      }
    }, `subagent provider "${name}"`)
  }

  registerContinuableSetup(setup: ContinuableSetup): () => void {
    const { setups } = this
    return this.ctx.effect(() => (setups.add(setup), () => void setups.delete(setup)), 'subagent setup')
  }

  /** Starts a child for one task. The caller must dispose of the run. */
  async start(providerName: string, request: SubagentStartRequest): Promise<SubagentRun> {
    const run = await this.providerFor(providerName, request).start(request)
    const end = this.announce(request.parent, { provider: providerName, id: run.id, local: !!run.localAgent })
    run.result.then(end, () => end({ output: [], stopReason: 'error' }))
    return run
  }

  /** Starts a child that can be given more messages later. Its parent is told each time that it runs out of work. */
  async startContinuable(start: ContinuableStart): Promise<{ childId: string; messageId: string }> {
    const { provider: name, label, childId = `session-${randomUUID()}`, request, signal } = start
    const { parent, persona, toolFilter } = request
    const provider = this.providerFor(name, request)
    if (!provider.prepareContinuable)
      throw new SubagentError(`The subagent provider "${name}" has no lasting children.`, 'UNSUPPORTED_CAPABILITY')
    if (this.lasting.working(childId)) throw new SubagentError(`Subagent ${childId} exists.`, 'DUPLICATE_CHILD')

    const { provider: agentProvider, model: agentModel } = optionsUnder(parent, request.agentOptions)
    const fields = { provider: name, label, agentProvider, agentModel, persona, toolFilter }
    const descriptor = snapshotSubagentDescriptor({ mode: 'continuable', ...fields })
    const message = taskMessage(request.prompt)
    await this.lasting.deliver(parent, childId, message, async () => {
      const { seed } = await provider.prepareContinuable!({ sessionId: childId, parent, signal })
      return createChild(request, { descriptor, sessionId: childId, seed, signal, setup: (child) => this.setUp(child) })
    })
    return { childId, messageId: message.id }
  }

  /** Gives a lasting child its next turn, and resolves to the message's id once it is queued. */
  async followup(
    parent: Agent,
    childId: string,
    content: readonly ContentBlock[],
    { source, signal }: { source?: MessageSource; signal?: AbortSignal } = {},
  ): Promise<string> {
    signal?.throwIfAborted()
    this.requireLive(parent.id)
    const working = this.lasting.working(childId)
    if (working && working.session.header.parentSession !== parent.id) throw notAChild(childId, parent.id)
    const message = source ? createUserMessage({ content: [...content], source }) : taskMessage(content)
    await this.lasting.deliver(parent, childId, message, () => this.resume(parent, childId, signal))
    return message.id
  }

  /** Sends a child's words to its parent. A `quiet` report does not start a turn. */
  async reportFrom(
    child: Agent,
    content: readonly ContentBlock[],
    { delivery = 'next-step', signal }: { delivery?: 'quiet' | 'next-step'; signal?: AbortSignal } = {},
  ): Promise<string> {
    signal?.throwIfAborted()
    const { origin, parentSession } = child.session.header
    if (origin !== 'subagent' || parentSession === undefined)
      throw new SubagentError(`Agent ${child.id} is not a subagent.`, 'UNAUTHORIZED')
    const message = createUserMessage({
      content: [{ type: 'text', text: `Subagent ${child.id} reports:\n` }, ...content],
      source: { kind: 'plugin', plugin: 'subagent', form: 'report', senderSessionId: child.id },
    })
    this.requireLive(parentSession).send(message, 'next-step', delivery !== 'quiet')
    return message.id
  }

  /** Cancels a lasting child's turn, and keeps its queued messages. It does nothing if the child is not at work. */
  interrupt(id: string, authority: InterruptAuthority): void {
    const child = this.lasting.working(id)
    if (!child) return
    const byUser = authority.kind === 'user'
    const claimed = byUser ? authority.parentSessionId : authority.agent.id
    let above = child.session.header.parentSession
    while (!byUser && above !== undefined && above !== claimed) {
      const header = this.ctx.get('agents')?.get(above)?.session.header
      above = header?.origin === 'subagent' ? header.parentSession : undefined
    }
    if (above !== claimed) throw notAChild(id, claimed)
    child.cancel({ kind: byUser ? 'user' : 'parent' }, { keepInbox: true })
  }

  async listChildren(id: string): Promise<SubagentListEntry[]> {
    return (await descendantsOf(this.ctx, id, 1)).map(({ parentId: _parentId, depth: _depth, ...entry }) => entry)
  }

  listDescendants(id: string): Promise<SubagentDescendant[]> {
    return descendantsOf(this.ctx, id, Infinity)
  }

  private providerFor(name: string, request: SubagentRequest): SubagentProvider {
    const provider = this.providers.get(name)
    if (!provider)
      throw new SubagentError(`There is no subagent provider "${name}".${didYouMean(name, this.list())}`, 'NO_PROVIDER')
    for (const [option, capability] of CAPABILITIES) {
      if (request[option] === undefined || provider.capabilities[capability]) continue
      throw new SubagentError(`The subagent provider "${name}" does not take ${option}.`, 'UNSUPPORTED_CAPABILITY')
    }
    const { parent, outputSchema, maxDepth = Infinity } = request
    if (outputSchema) assertObjectJsonSchema(outputSchema)
    const depth = parent.session.header.delegationDepth + 1
    if (!(depth <= maxDepth)) throw new SubagentDepthError(depth, maxDepth)
    this.requireLive(parent.id)
    return provider
  }

  private async resume(parent: Agent, id: string, signal: AbortSignal | undefined): Promise<AgentHandle> {
    const stored = await this.ctx
      .get('sessionPersistence')
      ?.readFrom(id, 0)
      .catch((error) => (errorCode(error) === 'SESSION_NOT_FOUND' ? undefined : Promise.reject(error)))
    const descriptor = stored && foldSubagentDescriptor(stored.events)
    if (descriptor?.mode !== 'continuable' || stored?.meta.origin !== 'subagent')
      throw new SubagentError(`No lasting subagent ${id} is stored, so it cannot be resumed.`, 'NOT_RESUMABLE')
    if (stored.meta.parentSession !== parent.id) throw notAChild(id, parent.id)
    return parent.ctx.agents.resume({
      resumeSessionId: id,
      agentOptions: optionsUnder(parent, { provider: descriptor.agentProvider, model: descriptor.agentModel }),
      signal,
      setup: (_ctx, child) => (shapeChild(child, parent, descriptor), this.setUp(child)),
    })
  }

  private setUp({ ctx }: Agent): void {
    for (const setup of this.setups) ctx.effect(() => setup(ctx) ?? (() => {}), 'subagent setup')
  }

  private requireLive(id: string): Agent {
    const parent = this.ctx.get('agents')?.get(id)
    if (parent) return parent
    throw new SubagentError(`The parent agent ${id} is not running.`, 'PARENT_UNAVAILABLE')
  }

  private announce(parent: Agent | undefined, run: Omit<SubagentRunInfo, 'runId'>): (result: SubagentResult) => void {
    const info = { runId: randomUUID(), ...run }
    this.events.emit(parent, 'subagent/start', info)
    return ({ stopReason, output }) => {
      const last = output.length > 0 && { lastAssistantMessage: output }
      this.events.emit(parent, 'subagent/end', { ...info, stopReason, ...last })
    }
  }
}

function notAChild(id: string, parentId: string): SubagentError {
  return new SubagentError(`Subagent ${id} does not belong to ${parentId}.`, 'UNAUTHORIZED')
}

export default SubagentRuntime
