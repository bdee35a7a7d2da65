// The chat: it routes keys, composes frames, and holds the open session.
import { join, relative } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { clip, errorMessage, isInside, placesOf, startTimer } from '@dsh-keel/dsh-common'
import {
  answerPrompts,
  continuesSession,
  inputOf,
  openConversation,
  type Conversation,
  type OpenRequest,
  type QueuedMessage,
} from '@dsh-keel/dsh-conversation'
import type { ImageBlock } from '@dsh-keel/dsh-llm'
import { login, providerWithoutKey } from './commands/login.ts'
import { CommandRunner } from './commands/runner.ts'
import { askApproval } from './dialogs/approval.ts'
import { Dialogs } from './dialogs/dialogs.ts'
import { Picker } from './dialogs/picker.ts'
import { askQuestions } from './dialogs/questions.ts'
import { Composer } from './input/composer.ts'
import { runEditor } from './input/external-editor.ts'
import { FileFinder } from './input/files.ts'
import { API_KEY, History } from './input/history.ts'
import { ShownSession } from './session.ts'
import { LIVE_OUTPUT_LINES, liveOutputRows, SPINNER_FRAME_MS } from './show/calls.ts'
import { renderError, renderNote } from './show/entries.ts'
import { activityOf, isAtWork, progressRows, statusRows } from './show/status.ts'
import { loadHighlighter } from './text/code.ts'
import { hang } from './text/layout.ts'
import { BLANK, linesOf, span, type Line } from './text/line.ts'
import type { Device } from './tty/device.ts'
import { Display } from './tty/display.ts'
import type { Input } from './tty/keys.ts'
import { Notifier, type NotifyWay } from './tty/notifier.ts'
import type { Frame } from './tty/screen.ts'
import type { Ui } from './ui.ts'

const HUNG_UP = 129

export interface ChatOptions {
  historySize: number
  notify?: NotifyWay
  exit(code: number): void
  /** The folder of new sessions. By default, the host's. */
  cwd?: string
}

export interface ChatStart {
  session: OpenRequest
  task: string
  images?: string[]
  plan?: boolean
  /** Offer the folder's earlier sessions first, as for a bare `--resume`. */
  picksSession?: boolean
}

export class Chat implements Ui {
  readonly ctx: Context
  readonly dialogs: Dialogs
  /** Set by `start`, before anything is shown. */
  shown!: ShownSession
  #files!: FileFinder
  readonly #options: ChatOptions
  readonly #device: Device
  readonly #display: Display
  readonly #notifier: Notifier
  readonly #history: History
  readonly #composer: Composer
  readonly #commands = new CommandRunner(this)
  readonly #closed = new AbortController()
  /** Submitted lines are taken in order, each after the command before it has ended. */
  #submissions: Promise<void> = Promise.resolve()
  readonly #untaken: string[] = []
  /** Images that go with the next message: those of `--image`, and those of a message that was taken back. */
  #images: ImageBlock[] = []
  #exitArmed = false
  #stopSpinner = (): void => {}

  constructor(ctx: Context, device: Device, options: ChatOptions) {
    const changed = (): void => this.#display.update()
    this.ctx = ctx
    this.#options = options
    this.#device = device
    this.#notifier = new Notifier(options.notify ?? 'auto', placesOf(ctx).env.TERM_PROGRAM, (bytes) =>
      device.write(bytes),
    )
    this.#display = new Display(device, {
      render: () => this.#render(),
      handle: (input) => this.#handle(input),
      hangUp: () => options.exit(HUNG_UP),
    })
    this.#history = new History(join(placesOf(ctx).home, 'terminal-history.jsonl'), options.historySize, (message) =>
      ctx.logger.warn('%s', message),
    )
    this.#composer = new Composer({
      history: this.#history,
      files: () => this.#files,
      commands: () => this.#commands.list(),
      submit: (text) => this.#submit(text),
      changed,
    })
    this.dialogs = new Dialogs(() => this.#composer.editor.text !== '', changed)
    ctx.effect(() => () => this.close(), 'terminal chat')
  }

  get conversation(): Conversation {
    return this.shown.conversation
  }

  get width(): number {
    return this.#display.width
  }

  get height(): number {
    return this.#display.height
  }

  /** Opens the session, and only then takes over the terminal, so that a failure is reported like any other. */
  async start({ session, task, images = [], plan, picksSession }: ChatStart): Promise<void> {
    const { ctx } = this
    const conversation = await openConversation(ctx, session, {
      cwd: this.#options.cwd,
      signal: this.#closed.signal,
      choices: { plan },
    })
    if (continuesSession(session)) await loadHighlighter()
    const { id, header } = conversation.session
    this.#images = await conversation.attach('', images)
    const title = [span('Keel', 'bold', 'cyan'), span(`  ${withTilde(header.cwd ?? '', placesOf(ctx).userHome)}`)]
    const opened = continuesSession(session) ? `${session.fork ? 'Forked as' : 'Resumed'} ${id}` : ''
    const hint = opened || '/help lists commands and keys'
    this.#display.print(hang([], [title, [span(hint, 'dim')]], this.width))
    this.#adopt(conversation)

    answerPrompts(ctx, (prompt, signal) => {
      this.#notifier.notify('the agent needs your answer')
      return prompt.kind === 'approval' ? askApproval(this, prompt, signal) : askQuestions(this, prompt, signal)
    })
    ctx.get('jobs')?.onJobsChanged(() => this.#display.update())
    if (this.#closed.signal.aborted) return
    this.#display.open()
    this.#enqueue(async () => {
      if (picksSession) await this.#commands.run('/resume')
      if (picksSession) await this.conversation.configure({ plan })
      if (await providerWithoutKey(this)) await this.#commands.perform(login)
    })
    if (task) this.#submit(task)
  }

  /** Says how to go on, and hands the terminal back at once. It resolves when the history is saved. */
  close(): Promise<void> {
    if (!this.#closed.signal.aborted && this.shown) {
      const { conversation, view } = this.shown
      const stored = view.turns.length > 0 && this.ctx.get('sessionPersistence')
      const flag = baseUrlFlag(this.ctx, conversation.agent)
      if (stored)
        this.print([[span('To continue this session: ', 'dim'), span(`dsh --resume ${conversation.id}${flag}`)]])
      this.#commands.cancel()
      this.#files.dispose()
      this.#display.close()
      this.#stopSpinner()
    }
    this.#closed.abort()
    return this.#history.settled()
  }

  print(lines: readonly Line[], group?: string): void {
    this.shown.transcript.flush()
    this.#display.print(lines, group)
  }

  offerDraft(text: string): void {
    if (text) this.#composer.set([text, this.#composer.editor.value].filter(Boolean).join('\n'))
    this.#display.update()
  }

  async edit(text: string): Promise<string | undefined> {
    try {
      return await this.#display.handOver(() => runEditor(text, placesOf(this.ctx).env))
    } catch (error) {
      return void this.print(renderError(errorMessage(error), this.width))
    }
  }

  signalTerminal(bytes: string): void {
    this.#device.write(bytes)
  }

  cancelTurn(): void {
    const { conversation } = this
    this.shown.cancelling = conversation.session.openTurn !== undefined
    conversation.cancel()
    this.#takeBack(conversation.queued)
    // A message that the turn had just picked up returns to the queue as the turn ends.
    void conversation.agent.whenIdle().then(() => this.#closed.signal.aborted || this.#takeBack(conversation.queued))
  }

  async switchTo(request: OpenRequest, heading: string): Promise<void> {
    const previous = this.shown
    const conversation = await openConversation(this.ctx, request, { cwd: this.conversation.session.header.cwd })
    if (continuesSession(request)) await loadHighlighter()
    this.print(hang([span('── ', 'cyan')], linesOf(heading, 'cyan'), this.width))
    this.#files.dispose()
    this.#adopt(conversation)
    await previous.close()
  }

  exit(): void {
    void this.close()
    this.#options.exit(0)
  }

  #adopt(conversation: Conversation): void {
    this.shown = new ShownSession(this.ctx, conversation, this.#display)
    let wasBusy = false
    conversation.subscribe((event) => {
      if (event.type === 'returned') this.#offerAgain(event.messages)
      if (event.type !== 'status') return
      if (wasBusy && !event.busy) this.#notifier.notify('the agent has finished')
      wasBusy = event.busy
    })
    const { cwd, userHome } = placesOf(this.ctx)
    this.#files = new FileFinder(conversation.session.header.cwd ?? cwd, userHome)
    this.#commands.refresh().catch((error: unknown) => this.ctx.logger.warn('%s', errorMessage(error)))
  }

  /** Moves queued messages into the editor. */
  #takeBack(messages: readonly QueuedMessage[]): void {
    this.#offerAgain(messages.flatMap(({ id }) => this.conversation.takeBack(id) ?? []))
  }

  #offerAgain(taken: readonly QueuedMessage[]): void {
    // An image that the text mentions is attached again if the mention stays.
    for (const { text, blocks } of taken) {
      this.#images.push(
        ...blocks.filter(
          (block): block is ImageBlock =>
            block.type === 'image' && !text.replaceAll('\\', '').includes(block.attachment.name ?? '\0'),
        ),
      )
    }
    this.offerDraft(taken.map(({ text }) => text).join('\n'))
  }

  #enqueue(work: () => Promise<void>): void {
    this.#submissions = this.#submissions
      .then(() => (this.#closed.signal.aborted ? undefined : work()))
      .catch((error: unknown) => this.print(renderError(errorMessage(error), this.width)))
      .then(() => this.#display.update())
  }

  #submit(line: string): void {
    this.#untaken.push(line)
    this.#enqueue(() => this.#take(this.#untaken.shift()!))
  }

  async #take(line: string): Promise<void> {
    if (API_KEY.exec(line)?.[0] === line.trim()) {
      return this.print(renderNote('That looks like an API key, so it was not sent. /login stores one.', this.width))
    }
    const kind = await this.#commands.run(line)
    // As in a shell, a line that starts with a space is not saved.
    this.#history.add(line, kind !== 'private' && !line.startsWith(' '))
    if (kind === 'message') await this.#send(line)
  }

  async #send(line: string): Promise<void> {
    const mentioned = await this.conversation.attach(line).catch((error: unknown) => {
      this.offerDraft(line)
      throw error
    })
    const byId = new Map(
      [...this.#images.splice(0), ...mentioned].map((image) => [image.attachment.attachmentId, image]),
    )
    await this.conversation.submit(inputOf(line, [...byId.values()]))
  }

  #handle(input: Input): void {
    if (this.#notifier.notice(input)) return
    const { name } = input
    const exitArmed = this.#exitArmed
    const hasDraft = this.#composer.editor.text !== ''
    this.#exitArmed = false
    if (this.dialogs.handle(input)) return
    if (name === 'ctrl+d' && !hasDraft && !isAtWork(this.conversation) && !this.#commands.running) return this.exit()
    const { queued } = this.conversation
    if (name === 'up' && !hasDraft && queued.length > 0) return this.#takeBack(queued.slice(-1))
    if (this.#composer.handle(input)) return
    if (name === 'ctrl+o') this.shown.transcript.unfold()
    else if (name === 'shift+tab')
      this.#enqueue(() => this.conversation.configure({ plan: !this.conversation.choices.plan }))
    else if (name === 'ctrl+g') void this.#editDraft()
    else if (name === 'ctrl+r') void this.#searchHistory()
    else if (name === 'escape') this.#interrupt()
    else if (name === 'ctrl+c') {
      if (exitArmed) return this.exit()
      // A turn that is slow to stop must not keep the user here, but a doubled key must not end the chat either.
      const cancelled = !this.shown.cancelling && this.#interrupt()
      if (!cancelled && hasDraft) this.#composer.set('')
      else if (!cancelled) this.#exitArmed = true
    }
  }

  /** Cancels the running command, or else the turn. False means that there was neither. */
  #interrupt(): boolean {
    if (this.#commands.running) this.#commands.cancel()
    else if (isAtWork(this.conversation)) this.cancelTurn()
    else return false
    return true
  }

  async #editDraft(): Promise<void> {
    const edited = await this.edit(this.#composer.editor.value)
    if (edited !== undefined) this.#composer.set(edited)
  }

  async #searchHistory(): Promise<void> {
    const choices = this.#history.recent().map((value) => ({ value, label: clip(value, 500) }))
    const picker = new Picker('Earlier messages', choices, { search: true })
    const [picked] = (await this.dialogs.run(this.#closed.signal, (show) => show(picker))) ?? []
    if (picked) this.#composer.set(picked)
  }

  #render(): Frame {
    const { conversation, width, height } = this
    const { active, waiting } = this.dialogs
    const now = Date.now()
    const command = this.#commands.running
    const activity = waiting ? undefined : command ? `Running ${clip(command, 60)}` : activityOf(this.shown, now)
    this.#stopSpinner()
    if (activity || (conversation.busy && !waiting)) {
      this.#stopSpinner = startTimer(SPINNER_FRAME_MS, () => this.#display.update())
    }
    const above = [...this.#sessionRows(activity, now), BLANK]
    const placeholder = activity && !command && isAtWork(conversation) ? 'Type to steer' : 'Message, /command or @file'
    const { rows, cursor } =
      active?.render(width, height - 1) ?? this.#composer.render(placeholder, this.#footer(), width, height - 1)
    return { rows: [...above, ...rows], cursor: cursor && { ...cursor, row: cursor.row + above.length } }
  }

  /** Prints what has settled, and returns the live rows above the editor. */
  #sessionRows(activity: string | undefined, now: number): Line[] {
    const { shown, width } = this
    shown.transcript.flush()
    if (this.dialogs.active) return []
    try {
      return [
        ...shown.transcript.liveRows(now),
        ...liveOutputRows(this.#commands.shellOutput?.lines(LIVE_OUTPUT_LINES) ?? [], LIVE_OUTPUT_LINES, width),
        ...shown.subagents.rows(width),
        ...progressRows(shown, activity, this.#untaken, width),
      ]
    } catch (error) {
      // Plugins can log anything. What cannot be shown must not take the editor with it.
      return renderError(`Part of the session cannot be shown: ${errorMessage(error)}`, width)
    }
  }

  #footer(): Line[] {
    const attached = this.#images.map(({ attachment }) => attachment.name ?? 'an image').join(', ')
    const notice = this.#exitArmed
      ? 'Press Ctrl-C again to exit'
      : this.dialogs.waiting
        ? 'The agent needs an answer. The choices appear when you stop typing.'
        : attached && `Your next message has ${attached}`
    return notice ? hang([span('  ')], linesOf(notice, 'yellow'), this.width) : statusRows(this.shown, this.width)
  }
}

function withTilde(path: string, home: string): string {
  return isInside(home, path) ? `~/${relative(home, path)}`.replace(/\/$/, '') : path
}

/** What a later run must repeat to reach this run's server. Alone, `--base-url` would mean the provider `openai`. */
function baseUrlFlag(ctx: Context, { options: { provider, model } }: Conversation['agent']): string {
  const defaults = ctx.get('agentDefaultModel')
  if (!defaults?.server || provider !== defaults.currentSelection().provider) return ''
  const name = `${provider}/${model}`.replaceAll("'", String.raw`'\''`)
  return ` --base-url '${defaults.server}' --model '${name}'`
}
