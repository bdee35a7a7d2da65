import type { Context } from '@deepseek-ai/cordis'
import type { ContentBlock, McpServer, SessionUpdate, StopReason } from '@agentclientprotocol/sdk'
import { errorCode, errorMessage, HarnessError, type Places } from '@dsh-keel/dsh-common'
import {
  openConversation,
  type CommandOutcome,
  type Conversation,
  type Input,
  type OpenOptions,
  type OpenRequest,
} from '@dsh-keel/dsh-conversation'
import { mountServers } from '@dsh-keel/dsh-mcp-client/servers'
import type { TurnEndReason } from '@dsh-keel/dsh-session'
import { askApproval, askQuestions, askTrust, type Editor } from './ask.ts'
import { inputFrom } from './content.ts'
import { changeSetting, settingsOf, valuesOf, type Settings } from './settings.ts'
import { UnusedThreads, type Picked } from './unused.ts'
import { Updates } from './updates.ts'

/** Boots the user's plugins in a folder. The context must inject `agents`. */
export type Boot = (cwd: string, onLog: (message: string) => void) => Promise<{ ctx: Context; close(): Promise<void> }>

export interface ThreadOptions extends Omit<Editor, 'sessionId'> {
  readonly boot: Boot
  /** With the session's folder. */
  readonly places: Places
  readonly mcpServers: readonly McpServer[]
  readonly asksForTrust: boolean
}

/**
 * One session as the editor knows it. It has a host of its own, because a project's files decide which plugins run in
 * its folder. After a command such as `/fork`, the same thread shows another conversation.
 */
export class Thread implements Editor {
  readonly client: Editor['client']
  readonly hasForms: boolean
  sessionId = ''
  readonly #options: ThreadOptions
  #host: Awaited<ReturnType<Boot>> | undefined
  #chat!: Conversation
  #updates!: Updates
  /** Warnings wait here for a prompt, since an editor shows nothing for a session that it is still opening. */
  #warnings: string[] = []
  readonly #prompts = new Set<AbortController>()
  #trustAsked: Promise<void> | undefined
  readonly #unused: UnusedThreads
  #picked: Picked = []
  #sentChoices = ''
  #sentCommands = ''

  constructor(options: ThreadOptions) {
    this.#options = options
    this.client = options.client
    this.hasForms = options.hasForms
    this.#unused = new UnusedThreads(options.places.home)
  }

  /** Opens a new session, or the stored one with this id. */
  async open(resume: string | undefined, { replay }: { replay: boolean }): Promise<Settings> {
    try {
      await this.#boot()
      await (resume === undefined ? this.#enter({}) : this.#reenter(resume))
      this.sessionId = resume ?? this.#chat.id
      await this.#noteIfUnused()
      if (replay) await this.#updates.replay()
      this.#sentChoices = JSON.stringify(this.#chat.choices)
      return await settingsOf(this.#chat)
    } catch (error) {
      await this.close()
      throw error
    }
  }

  /** Resolves when the agent has stopped. A prompt during a turn steers that turn, and ends with it. */
  async prompt(blocks: readonly ContentBlock[]): Promise<StopReason> {
    const running = new AbortController()
    const { signal } = running
    this.#prompts.add(running)
    try {
      await (this.#trustAsked ??= this.#askTrust(signal).catch((error) => {
        this.#trustAsked = undefined
        throw error
      }))
      for (const warning of this.#warnings.splice(0)) this.#updates.note(warning)
      const firstSeq = this.#chat.session.seq
      const { agent, session } = this.#chat
      await this.#say(await inputFrom(this.#chat, blocks), signal)
      await agent.whenIdle()
      await this.#noteIfUnused()
      await this.announce()
      const end = session.latest('turn/end')
      return signal.aborted ? 'cancelled' : end && end.seq >= firstSeq ? stopReasonOf(end.data.reason) : 'end_turn'
    } catch (error) {
      if (signal.aborted) return 'cancelled'
      throw error
    } finally {
      this.#prompts.delete(running)
    }
  }

  cancel(): void {
    for (const prompt of this.#prompts) prompt.abort()
    if (!this.#chat.closed.aborted) this.#chat.cancel()
  }

  async configure(id: string, value: string): Promise<Settings> {
    await changeSetting(this.#chat, id, value)
    this.#picked.push([id, value])
    await this.#noteIfUnused()
    return (await this.#announceSettings()) ?? settingsOf(this.#chat)
  }

  /** Tells the editor of the commands and the choices, if they have changed. */
  async announce(): Promise<void> {
    await this.#announceSettings()
    const availableCommands = (await this.#chat.commands()).map(({ name, description, input }) => ({
      name,
      description,
      ...(input && { input: { hint: input.hint } }),
    }))
    const json = JSON.stringify(availableCommands)
    if (json !== this.#sentCommands) this.#send({ sessionUpdate: 'available_commands_update', availableCommands })
    this.#sentCommands = json
  }

  async close(): Promise<void> {
    for (const prompt of this.#prompts) prompt.abort()
    await this.#host?.close()
  }

  async #announceSettings(): Promise<Settings | undefined> {
    const json = JSON.stringify(this.#chat.choices)
    if (json === this.#sentChoices) return undefined
    this.#sentChoices = json
    const settings = await settingsOf(this.#chat)
    const { modes, configOptions } = settings
    if (modes) this.#send({ sessionUpdate: 'current_mode_update', currentModeId: modes.currentModeId })
    this.#send({ sessionUpdate: 'config_option_update', configOptions })
    return settings
  }

  async #say(input: Input, signal: AbortSignal): Promise<void> {
    const chat = this.#chat
    const isCommand = typeof input === 'string' && (await chat.isCommand(input))
    signal.throwIfAborted()
    if (!isCommand) return chat.submit(input)
    const before = new Map(Object.entries(valuesOf(chat)))
    const outcome = await chat.command(input, { signal })
    for (const [id, value] of Object.entries(valuesOf(chat)))
      if (value && value !== before.get(id)) this.#picked.push([id, value])
    if (outcome?.next) await this.#moveOn(outcome)
  }

  /** The protocol cannot send an editor to another session, so that session goes on in this thread. */
  async #moveOn({ next, text, draft }: CommandOutcome): Promise<void> {
    const left = this.#chat
    await this.#enter(next!)
    await left.close()
    const where = `This thread goes on as ${this.#chat.id}. To come back later, pick that one from the list of sessions.`
    this.#updates.note([text, where, draft && `The message that you took back:\n${draft}`].filter(Boolean).join('\n'))
  }

  async #boot(): Promise<void> {
    this.#warnings = []
    this.#host = await this.#options.boot(this.#options.places.cwd, (message) => {
      if (this.#prompts.size > 0 && !this.#chat.closed.aborted) this.#updates.note(message)
      else this.#warnings.push(message)
    })
  }

  async #enter(request: OpenRequest, options: OpenOptions = {}): Promise<void> {
    const { ctx } = this.#host!
    const { mcpServers, places } = this.#options
    const chat = await openConversation(ctx, request, {
      ...options,
      setup: (agentCtx) => mountServers(agentCtx, serverEntries(mcpServers), { source: 'The editor', cwd: places.cwd }),
      onPrompt: (prompt, signal) =>
        prompt.kind === 'questions'
          ? askQuestions(this, prompt.questions, signal)
          : askApproval(this, prompt, { toolCallId: this.#updates.callAwaiting(prompt.id), cwd }, signal),
    })
    const cwd: string = chat.session.header.cwd ?? places.cwd
    this.#chat = chat
    this.#updates = new Updates(ctx, chat, cwd, (update) => this.#send(update))
    await this.#updates.start()
    // Accepting a plan changes the mode in the middle of a turn. The end of the prompt tries again.
    chat.subscribe((event) => {
      if (event.type === 'log' && event.event.type === 'plan/mode') this.#announceSettings().catch(() => {})
    })
  }

  /** An editor can be asked only about a session that it has, so the host starts again if the answer changes it. */
  async #askTrust(signal: AbortSignal): Promise<void> {
    const { asksForTrust, places } = this.#options
    if (!asksForTrust || !(await askTrust(this, places, signal))) return
    const { id } = this.#chat
    await this.#host!.close()
    await this.#boot()
    await this.#reenter(id)
  }

  /** Opens a stored session, or makes one again in which nothing was said. */
  async #reenter(id: string): Promise<void> {
    await this.#enter({ resume: id }).catch(async (error) => {
      const picked = errorCode(error) === 'SESSION_NOT_FOUND' && this.#unused.read(id)
      if (!picked) throw error
      await this.#enter({}, { newId: id })
      for (const [setting, value] of picked) await changeSetting(this.#chat, setting, value)
      this.#picked = picked
    })
  }

  async #noteIfUnused(): Promise<void> {
    const { id, session } = this.#chat
    if (session.latest('turn/start')) this.#unused.remove(id)
    else await this.#unused.save(id, this.#picked)
  }

  #send(update: SessionUpdate): void {
    this.client
      .notify('session/update', { sessionId: this.sessionId, update })
      .catch((error) => this.#host?.ctx.logger.debug('An update was not sent: %s', errorMessage(error)))
  }
}

/** @throws HarnessError with the failure of a turn that failed. */
function stopReasonOf(reason: TurnEndReason): StopReason {
  if (reason.kind === 'error') throw new HarnessError(reason.error.message, reason.error.code)
  if (reason.kind === 'aborted') return 'cancelled'
  return reason.kind === 'max-tokens' ? 'max_tokens' : reason.kind === 'limit' ? 'max_turn_requests' : 'end_turn'
}

/** The editor's servers in the format of `.mcp.json`. */
function serverEntries(servers: readonly McpServer[]): Record<string, object> {
  const byName = (pairs: readonly { name: string; value: string }[]): object =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]))
  return Object.fromEntries(
    servers.map((server) => [
      server.name,
      'url' in server
        ? { type: server.type, url: server.url, headers: byName(server.headers) }
        : { command: server.command, args: server.args, env: byName(server.env) },
    ]),
  )
}
