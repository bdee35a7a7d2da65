import type { Context } from '@deepseek-ai/cordis'
import { untilTurnSaved, type Agent, type AgentHandle } from '@dsh-keel/dsh-agent'
import { CommandId, parseCommand, type CommandDescriptor } from '@dsh-keel/dsh-commands'
import { errorMessage, HarnessError, onAbort, placesOf } from '@dsh-keel/dsh-common'
import type { ImageBlock, UserMessage } from '@dsh-keel/dsh-llm'
import type { Session } from '@dsh-keel/dsh-session'
import type { Entry, SessionView } from '@dsh-keel/dsh-session-view'
import { SpendAccount, type TotalSpend } from '@dsh-keel/dsh-session-view/spend'
import { applyChoices, choicesOf } from './choices.ts'
import { keepServer } from './server.ts'
import { depthBelow, followOutput, followReplies, iterate, listen } from './events.ts'
import { asQueued, hasInlineImage, isFromPerson, messageFrom, SentIds } from './messages.ts'
import { openAgent, type OpenAgentOptions } from './open.ts'
import { answerPrompts } from './prompts.ts'
import { runToEnd, type RunOptions, type RunResult } from './run.ts'
import type {
  Choices,
  CommandOutcome,
  ConversationEvent,
  Input,
  Menu,
  OpenRequest,
  PromptHandler,
  QueuedMessage,
} from './types.ts'
import { costOf, viewOf } from './view.ts'

export interface OpenOptions extends OpenAgentOptions {
  /** Applied before anything is said. A mistake in them opens nothing. */
  choices?: Choices
  /** Answers this session's approvals and questions. Without it, they go to `answerPrompts` or to nobody. */
  onPrompt?: PromptHandler
}

export interface SubmitOptions {
  /** Chosen by the sender. Sending the same id again, even after a restart, does nothing more. */
  id?: string
  /** During a turn, a message reaches the next step. With this it waits for a turn of its own. */
  afterTurn?: boolean
}

export interface ListenOptions {
  /** Also get `output` events. A command's output is rendered only while somebody asks for it. */
  output?: boolean
  /** With `false`, the listener has no need of `stream`, `text` and `thinking` events, and none are made for it. */
  replies?: boolean
}

/** Opens a new, resumed or forked session. `ctx` must inject `agents`; the session closes when it unloads. */
export async function openConversation(
  ctx: Context,
  request: OpenRequest = {},
  { choices = {}, ...options }: OpenOptions = {},
): Promise<Conversation> {
  const { onPrompt, setup } = options
  const handle = await openAgent(ctx, request, {
    ...options,
    setup(agentCtx, agent) {
      if (onPrompt) answerPrompts(agentCtx, onPrompt)
      return setup?.(agentCtx, agent)
    },
  })
  try {
    await applyChoices(ctx, handle.agent, choices)
    keepServer(ctx, handle.agent, Boolean(choices.model))
    // Whoever is given a fork's id must find it again after a crash.
    if (request.fork) await ctx.get('sessions')?.flush(handle.agent.session)
  } catch (error) {
    await handle.dispose()
    throw error
  }
  return new Conversation(ctx, handle, { onPrompt, setup })
}

/** One open session, and everything that a person or a program can do with it. */
export class Conversation {
  readonly id: string
  readonly agent: Agent
  readonly session: Session
  readonly #ctx: Context
  readonly #handle: AgentHandle
  readonly #forkOptions: OpenOptions
  readonly #sent: SentIds
  /** One for each command that is running, and for each run that waits to start. */
  readonly #controllers = new Set<AbortController>()
  readonly #listeners = new Map<(event: ConversationEvent) => void, ListenOptions>()
  readonly #closed = new AbortController()
  readonly #account: SpendAccount
  #accountedSeq = 0
  #stopListening: (() => void) | undefined
  #stopFollowingReplies: (() => void) | undefined
  #stopFollowingOutput: (() => void) | undefined

  /** Use `openConversation`, unless another plugin started the agent. */
  constructor(ctx: Context, handle: AgentHandle, forkOptions: OpenOptions = {}) {
    this.#ctx = ctx
    this.#handle = handle
    this.#forkOptions = forkOptions
    this.agent = handle.agent
    this.session = handle.agent.session
    this.id = handle.agent.id
    this.#account = new SpendAccount(costOf(ctx))
    this.#sent = new SentIds(handle.agent)
    handle.agent.ctx.effect(() => () => this.#end(), 'conversation')
  }

  /** Aborts once the session has closed. */
  get closed(): AbortSignal {
    return this.#closed.signal
  }

  /** Whether the agent, one of its subagents or a command is at work. */
  get busy(): boolean {
    return this.agent.status === 'running' || this.#controllers.size > 0 || this.subagents.length > 0
  }

  /** The subagents that are at work, at any depth. */
  get subagents(): Agent[] {
    return this.#ctx.agents
      .list()
      .filter(({ status, session }) => status === 'running' && depthBelow(this.#ctx, this.id, session) > 0)
  }

  get choices(): Choices {
    return choicesOf(this.#ctx, this.agent)
  }

  /** Everything that the session has spent, over all its runs, with a row for each part. */
  get spend(): TotalSpend {
    for (const event of this.session.snapshotEvents(this.#accountedSeq)) this.#account.apply(event)
    this.#accountedSeq = this.session.seq
    return structuredClone(this.#account.total)
  }

  /** In the order in which the model would get them. */
  get queued(): QueuedMessage[] {
    return this.#waiting()
      .filter(({ source }) => source.kind === 'user')
      .map(asQueued)
  }

  /**
   * Stores image files for a message: `files`, and those that `typed` mentions as `@shot.png` or by a dragged path.
   * They are read with the user's rights, so pass only what the user wrote.
   */
  async attach(typed: string, files: readonly string[] = []): Promise<ImageBlock[]> {
    if (files.length === 0 && !/\.(?:png|jpe?g|webp|gif)/i.test(typed)) return []
    const cwd = this.session.header.cwd ?? placesOf(this.#ctx).cwd
    return (await loadImages()).attachFiles(this.#ctx, cwd, files, typed)
  }

  /** Starts a turn, or steers the one that is running. It resolves once the message is safe in the log. */
  async submit(input: Input, { id, afterTurn }: SubmitOptions = {}): Promise<void> {
    this.#assertOpen()
    const message = messageFrom(
      hasInlineImage(input) ? await (await loadImages()).storeInline(this.#ctx, input) : input,
      id,
    )
    this.#sent.once(id, () =>
      this.agent.status === 'running' && !afterTurn ? this.agent.steer(message) : this.agent.followup(message),
    )
    await this.#flush()
  }

  /** Gives the agent a task, and waits until it has finished, failed or been cancelled. */
  async run(given: Input, options: RunOptions = {}): Promise<RunResult> {
    this.#assertOpen()
    const input = hasInlineImage(given) ? await (await loadImages()).storeInline(this.#ctx, given) : given
    return runToEnd(this.agent, input, options, {
      costOf: costOf(this.#ctx),
      untilSaved: () =>
        this.#cancellable(options.signal, (signal) => untilTurnSaved(this.agent, signal).then(() => !signal.aborted)),
      sendOnce: (send) => this.#sent.once(options.id, send),
      command: (line) => this.command(line, options),
    })
  }

  /** Removes a queued message and returns it. Undefined means that the model has it already. */
  takeBack(id: string): QueuedMessage | undefined {
    const message = this.queued.find((queued) => queued.id === id)
    return message && this.agent.inbox.remove(id) ? message : undefined
  }

  /** Stops the turn, its subagents and any command. A person's queued messages stay until they are taken back. */
  cancel(): void {
    const { agent } = this
    for (const controller of this.#controllers) controller.abort()
    agent.cancel({ kind: 'user' }, { keepInbox: true })
    for (const { id, source } of this.#waiting()) if (!isFromPerson(source)) agent.inbox.remove(id)
    for (const child of this.subagents) child.cancel({ kind: 'parent' })
  }

  /** Changes the given choices from the next request or call on. */
  async configure(choices: Choices): Promise<void> {
    this.#assertOpen()
    await applyChoices(this.#ctx, this.agent, choices)
    await this.#flush()
  }

  /** Opens a copy, which has the choices that this session has now. This one stays open. */
  fork({ atTurn }: Pick<OpenRequest, 'atTurn'> = {}): Promise<Conversation> {
    return openConversation(this.#ctx, { resume: this.id, fork: true, atTurn }, this.#forkOptions)
  }

  /** Everything that can follow a slash, by name. */
  async commands(): Promise<CommandDescriptor[]> {
    return listCommands(this.#ctx, this.session.header.cwd, this.agent)
  }

  /**
   * Whether a line that a person typed is for `command` rather than `submit`. A skill counts as a message.
   * @param ownCommands Those that only this front end has, for the hint.
   * @throws HarnessError `UNKNOWN_COMMAND`, since a misspelt command should not cost a turn.
   */
  async isCommand(line: string, ownCommands: readonly string[] = []): Promise<boolean> {
    const name = parseCommand(line)?.name
    return name !== undefined && (await loadCommands()).checkCommand(this.#ctx, this, name, ownCommands)
  }

  /** The choices to offer for a line such as `/model`, in a front end that can show a menu. */
  async menu(line: string, signal: AbortSignal = this.closed): Promise<Menu | undefined> {
    return (await loadCommands()).menuFor({ ctx: this.#ctx, chat: this, signal }, line)
  }

  /** Runs and logs a slash command. Undefined means that the line names none. */
  async command(
    line: string,
    { id, signal }: { id?: string; signal?: AbortSignal } = {},
  ): Promise<CommandOutcome | undefined> {
    if (!parseCommand(line)) return undefined
    this.#assertOpen()
    if (!this.#sent.once(id, () => {})) return { kind: 'success' }
    return this.#cancellable(signal, async (running) => {
      const call = { ctx: this.#ctx, chat: this, signal: running }
      const outcome = await (await loadCommands()).runCommand(call, line, id === undefined ? undefined : CommandId(id))
      if (!outcome || outcome.next) this.#sent.forget(id)
      return outcome
    })
  }

  /** Calls `listener` for each event from now on, and returns a function that stops it. */
  subscribe(listener: (event: ConversationEvent) => void, options: ListenOptions = {}): () => void {
    this.#assertOpen()
    this.#stopListening ??= listen(this.#ctx, this, (event) => this.#emit(event))
    if (options.replies !== false)
      this.#stopFollowingReplies ??= followReplies(this.agent, (event) => this.#emit(event))
    if (options.output) this.#stopFollowingOutput ??= followOutput(this.#ctx, this.id, (event) => this.#emit(event))
    this.#listeners.set(listener, options)
    return () => {
      this.#listeners.delete(listener)
      if ([...this.#listeners.values()].some(({ output }) => output)) return
      this.#stopFollowingOutput?.()
      this.#stopFollowingOutput = undefined
    }
  }

  /** The events from now on, until the session closes or the loop over them is left. */
  events(options?: ListenOptions): AsyncIterableIterator<ConversationEvent> {
    return iterate((listener) => this.subscribe(listener, options), this.closed)
  }

  /** The session as people see it, kept up to date. `listener` also gets the entries that each event changed. */
  async watch(
    listener?: (event: ConversationEvent, changed: Entry[]) => void,
    options?: ListenOptions,
  ): Promise<SessionView> {
    const view = await viewOf(this.#ctx, this.session)
    this.subscribe((event) => {
      const changed =
        event.type === 'log' ? view.apply(event.event) : event.type === 'stream' ? view.applyFrame(event.frame) : []
      listener?.(event, changed)
    }, options)
    // The log may have grown while this function waited.
    for (const event of this.session.snapshotEvents(view.eventCount)) view.apply(event)
    return view
  }

  /** Stops all work and releases the session. It rejects if the log could not be saved. */
  close(): Promise<void> {
    for (const controller of this.#controllers) controller.abort()
    return this.#handle.dispose()
  }

  /** Does work outside a turn. Its signal aborts with `signal`, a cancel or a close. */
  async #cancellable<T>(signal: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const running = new AbortController()
    const unlink = onAbort(signal, () => running.abort())
    this.#controllers.add(running)
    try {
      return await work(running.signal)
    } finally {
      unlink()
      this.#controllers.delete(running)
      this.#emit({ type: 'status', busy: this.busy })
    }
  }

  #waiting(): UserMessage[] {
    return [...this.agent.inbox.nextStep, ...this.agent.inbox.nextTurn]
  }

  #flush(): Promise<void> | undefined {
    return this.#ctx.get('sessions')?.flush(this.session)
  }

  #emit(event: ConversationEvent): void {
    for (const [listener, { output }] of this.#listeners) {
      if (event.type === 'output' && !output) continue
      try {
        listener(event)
      } catch (error) {
        this.#ctx.logger.warn('A listener of session %s failed: %s', this.id, errorMessage(error))
      }
    }
  }

  #assertOpen(): void {
    if (this.closed.aborted) throw new HarnessError(`Session ${this.id} is closed. Resume it first.`, 'AGENT_DISPOSED')
  }

  #end(): void {
    for (const controller of this.#controllers) controller.abort()
    this.#stopListening?.()
    this.#stopFollowingReplies?.()
    this.#stopFollowingOutput?.()
    this.#closed.abort()
  }
}

const loadImages = (): Promise<typeof import('./images.ts')> => import('./images.ts')

/** Most runs use no command, so their code is loaded when one is first needed. */
const loadCommands = (): Promise<typeof import('./commands/dispatch.ts')> => import('./commands/dispatch.ts')

/** What can follow a slash in a folder, for a session that is not open or does not exist yet. */
export async function listCommands(ctx: Context, cwd: string | undefined, agent?: Agent): Promise<CommandDescriptor[]> {
  return (await loadCommands()).listCommands(ctx, cwd, agent)
}
