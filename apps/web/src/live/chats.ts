import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent, AgentHandle } from '@dsh-keel/dsh-agent'
import type {} from '@dsh-keel/dsh-approval/permission'
import { parseCommand } from '@dsh-keel/dsh-commands'
import { HarnessError, usageError } from '@dsh-keel/dsh-common'
import { openAgent, parseModelName, type SessionRequest } from '@dsh-keel/dsh-conversation'
import { createTextMessage, textOf } from '@dsh-keel/dsh-llm'
import type { NewMessage, Settings } from '../protocol.ts'
import { checkCommand, pageCommands } from './commands.ts'

/** A retry follows its first attempt closely, so only the latest messages need remembering. */
const REMEMBERED_MESSAGES = 200

/** The agents that the page talks to. Looking at a session takes no lock; the first thing said to it does. */
export class Chats {
  onChange: () => void = () => {}
  /** Of new sessions. */
  readonly cwd: string
  readonly #ctx: Context
  readonly #preset: string | undefined
  readonly #handles = new Map<string, AgentHandle>()
  readonly #resuming = new Map<string, Promise<Agent>>()
  readonly #commands = new Map<AbortController, string>()
  readonly #delivered = new Map<string, Promise<string>>()

  constructor(ctx: Context, { cwd, preset }: { cwd: string; preset: string | undefined }) {
    this.#ctx = ctx
    this.cwd = resolve(cwd)
    this.#preset = preset
    ctx.on('agent/disposed', ({ agent }) => {
      this.#abortCommands(agent.id)
      this.#handles.delete(agent.id)
    })
  }

  /** Whether a turn or a command is running. */
  isBusy(id: string): boolean {
    return this.#ctx.agents.get(id)?.status === 'running' || [...this.#commands.values()].includes(id)
  }

  async open(request: SessionRequest): Promise<Agent> {
    const setup = (agentCtx: Context): unknown =>
      agentCtx.inject(['commands'], (scoped) => {
        for (const command of pageCommands(this.#ctx)) scoped.commands.register(command)
      })
    const handle = await openAgent(this.#ctx, request, { cwd: this.cwd, setup })
    this.#handles.set(handle.agent.id, handle)
    return handle.agent
  }

  /** Resolves to the id of the copy, which has the settings that the page showed for its parent, if they still exist. */
  async fork(id: string, atTurn: number | undefined, { model, permission }: Settings): Promise<string> {
    const agent = await this.open({ sessionId: id, fork: true, atTurn })
    const presets = this.#ctx.get('permissionPresets')
    const hasProvider = this.#ctx.llm.listProviders().some((provider) => model?.startsWith(`${provider.id}/`))
    const hasPreset = permission !== undefined && presets?.names.includes(permission)
    await this.configure(agent.id, {
      model: hasProvider && model !== `${agent.options.provider}/${agent.options.model}` ? model : undefined,
      permission: hasPreset && permission !== presets?.current(agent.session) ? permission : undefined,
    })
    return agent.id
  }

  /** Resolves to the session's id once the message is in its log. With no `id` it starts a session. */
  send(id: string | undefined, message: NewMessage): Promise<string> {
    const rpcId = message.rpcId || randomUUID()
    const known = this.#delivered.get(rpcId)
    if (known) return known
    const delivery = this.#deliver(id, { ...message, rpcId })
    this.#delivered.set(rpcId, delivery)
    delivery.catch(() => this.#delivered.delete(rpcId))
    if (this.#delivered.size > REMEMBERED_MESSAGES) this.#delivered.delete(this.#delivered.keys().next().value!)
    return delivery
  }

  async configure(id: string, settings: Settings): Promise<void> {
    const agent = await this.#agentOf(id)
    this.#applySettings(agent, settings)
    await this.#ctx.sessions.flush(agent.session)
  }

  /** Returns what the person had queued, so that the page can hand it back. */
  cancel(id: string): string[] {
    this.#abortCommands(id)
    const agent = this.#ctx.agents.get(id)
    const queued = agent ? [...agent.inbox.nextStep, ...agent.inbox.nextTurn] : []
    agent?.cancel({ kind: 'user' })
    return queued.filter(({ source }) => source.kind === 'user').map(({ content }) => textOf(content))
  }

  /** Ends the agent, so that another process can write the session. */
  async release(id: string): Promise<void> {
    await this.#resuming.get(id)?.catch(() => {})
    await this.#handles.get(id)?.dispose()
  }

  async #deliver(id: string | undefined, { text, rpcId, ...settings }: NewMessage): Promise<string> {
    if (!text.trim()) throw new HarnessError('The message is empty.', 'INVALID_BODY')
    const agent = await (id === undefined ? this.open({ preset: this.#preset }) : this.#agentOf(id))
    try {
      await checkCommand(this.#ctx, text, agent.session.header.cwd, agent)
      this.#applySettings(agent, settings)
    } catch (error) {
      if (id === undefined) await this.release(agent.id)
      throw error
    }

    if (!this.#startCommand(agent, text)) {
      const message = createTextMessage(text, { kind: 'user', rpcId })
      if (agent.status === 'running') agent.steer(message)
      else agent.followup(message)
    }
    await this.#ctx.sessions.flush(agent.session)
    return agent.id
  }

  /** It may take long, as a compaction does, so its outcome reaches the page through the log. */
  #startCommand(agent: Agent, line: string): boolean {
    const commands = this.#ctx.get('commands')
    const name = parseCommand(line)?.name
    if (!commands?.list(agent).some((command) => command.name === name)) return false

    const controller = new AbortController()
    this.#commands.set(controller, agent.id)
    void commands
      .execute(agent, line, [], controller.signal)
      .catch((error: unknown) => this.#ctx.logger.error(error))
      .finally(() => {
        this.#commands.delete(controller)
        this.onChange()
      })
    return true
  }

  #abortCommands(id: string): void {
    for (const [controller, owner] of this.#commands) if (owner === id) controller.abort()
  }

  #applySettings(agent: Agent, { model, permission }: Settings): void {
    const selection = model && parseModelName(this.#ctx.llm, model, agent.options.provider)
    const presets = this.#ctx.get('permissionPresets')
    if (permission && !presets) {
      throw usageError('There are no permission presets. Add the row @deepseek-ai/dsh-permission-presets.')
    }
    if (permission) presets?.set(agent.session, permission)
    if (selection) agent.selectModel(selection)
    this.onChange()
  }

  async #agentOf(id: string): Promise<Agent> {
    return this.#resuming.get(id) ?? this.#ctx.agents.get(id) ?? this.#resume(id)
  }

  #resume(id: string): Promise<Agent> {
    const resuming = this.open({ sessionId: id }).finally(() => this.#resuming.delete(id))
    this.#resuming.set(id, resuming)
    return resuming
  }
}
