import { statSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import { rootOf } from '@dsh-keel/dsh-approval'
import { errorMessage, isInside, onUnwrapped, peek, placesOf } from '@dsh-keel/dsh-common'
import { createTextMessage, type UserMessage } from '@dsh-keel/dsh-llm'
import type {} from '@dsh-keel/dsh-sandbox'
import { trustedSearchPath } from '@dsh-keel/dsh-sandbox/paths'
import type { Session, SessionEvent } from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-jobs'
import type { ToolExecution } from '@dsh-keel/dsh-tools'
import type { History } from './history.ts'
import { Recorder } from './recorder.ts'
import type { Config, Settings } from './settings.ts'
import type { SharedCheckpoints } from './sharing.ts'
import { turnsOf, type TurnRecord } from './turn-record.ts'

export type { ChangedFile, Diff, FileTexts } from './diff.ts'
export type { History, Restored } from './history.ts'
export type { Config } from './settings.ts'
export type { SharedCheckpoints } from './sharing.ts'
export type { LeftAlone } from './turn-changes.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    keelCheckpoints: Checkpoints
    keelSharedCheckpoints: SharedCheckpoints
  }
}

/** An undo or a redo, as the source of the model's notice lists it for a replay. Without `files` it is of the whole turn. */
export interface LoggedRestore {
  turn: number
  direction: 'undo' | 'redo'
  files?: string[]
}

const PRUNE_INTERVAL_MS = 3_600_000
const READING_KINDS = new Set<string | undefined>(['read', 'search', 'fetch'])

/** `ctx.keelCheckpoints`: saves what each turn changes in files, so that it can be shown and undone. */
export class Checkpoints extends Service {
  static readonly inject: string[] = ['tools', 'sessions']
  static readonly Config: Schema<Partial<Config>, Config> = Schema.object({
    maxBytes: Schema.natural()
      .min(1)
      .default(2 * 1024 ** 3),
    maxFileBytes: Schema.natural().default(10 * 1024 ** 2),
    maxFiles: Schema.natural().default(500_000),
    keepDays: Schema.number().min(0).default(30),
  })

  private readonly config: Config
  private readonly recorders = new Map<Session, Recorder>()
  private readonly sharing = { latest: Promise.resolve() }
  private readonly prunings = new Set<Promise<void>>()

  constructor(ctx: Context, config: Config) {
    super(ctx, 'keelCheckpoints')
    this.config = config

    onUnwrapped(ctx, 'tools/execute', (exec, next) => {
      const session = exec.agent && this.mayWrite(exec) ? (exec.agent as Agent).session : undefined
      const root = session && rootOf(ctx, session)
      return root ? this.recorderOf(root).during(this.foldersOf(session), next) : next()
    })
    ctx.on('approval/request', async ({ agent, escalation, grants = [] }, next) => {
      const recorder = this.recorders.get(rootOf(ctx, agent.session) ?? agent.session)
      const folders = grants.filter(({ kind }) => kind === 'folder').map(({ value }) => value)
      // Any other question, such as one about a host, comes from a command that is still running.
      if (!recorder || (grants.length > 0 ? folders.length === 0 : !escalation)) return next()
      const outcome = await recorder.whileAsking(next)
      if (outcome === 'allowed-once') await recorder.cover(folders)
      return outcome
    })
    // A turn is not over for its front end until the log is flushed, so a person's next edit comes after the snapshot.
    onUnwrapped(ctx, 'session/flush', (session) => (session.openTurn === undefined ? this.settle(session) : undefined))
    ctx.on('session/disposed', (session) => void this.recorders.delete(session))
    onUnwrapped(ctx, 'agent/pre-step', async ({ agent, step }, next) => {
      const decision = await next()
      if (step !== 1 || decision.kind !== 'enter') return decision
      const notice = await this.catchUp(agent.session).catch((error) => this.warn(error))
      return notice ? { kind: 'enter', messages: [notice, ...decision.messages] } : decision
    })
    ctx.effect(() => async () => {
      await Promise.all([...this.recorders.keys()].map((session) => this.settle(session)))
      await Promise.all(this.prunings)
    })
  }

  /** Undo, redo and diff for a session, whether it is open or has been read from its store. */
  async history(session: Session | { meta: Session['header']; events: readonly SessionEvent[] }): Promise<History> {
    const { History } = await import('./history.ts')
    const isStored = 'meta' in session
    if (!isStored) await this.settle(session)
    const { id, cwd = '' } = isStored ? session.meta : session.header
    const settings = this.settings(isStored ? [cwd] : this.foldersOf(session))
    const turns = turnsOf(this.root, isStored ? session.events : session.eventsOfType('turn/start', 'user/message'))
    const shared = this.ctx.get('keelSharedCheckpoints')
    if (shared) await (await import('./sharing.ts')).fetchTurns(settings, shared, turns)
    return new History(settings, turns, (record) => this.share(settings, id, record))
  }

  /** Copies what is new in a record to the shared store, if there is one. What fails is tried again with the next. */
  private share(settings: Settings, sessionId: string, record: TurnRecord): Promise<void> {
    const shared = this.ctx.get('keelSharedCheckpoints')
    if (!shared) return this.sharing.latest
    return (this.sharing.latest = this.sharing.latest
      .then(async () => (await import('./sharing.ts')).shareTurn(settings, shared, sessionId, record))
      .catch((error) => this.warn(error)))
  }

  protected get root(): string {
    return join(placesOf(this.ctx).home, 'checkpoints')
  }

  private settings(writable: readonly string[]): Settings {
    const { home, env } = placesOf(this.ctx)
    let searchPath: string | undefined
    return {
      ...this.config,
      root: this.root,
      home,
      searchPath: () => (searchPath ??= trustedSearchPath(env.PATH, writable)),
    }
  }

  private mayWrite({ name, agent, arguments: args }: ToolExecution): boolean {
    const tool = peek(this.ctx, 'tools')?.get(name, agent)
    if (!tool || tool.changesFiles !== undefined) return tool?.changesFiles ?? false
    try {
      const view = tool.presentCall?.(args)
      return view?.card !== 'generic' || !READING_KINDS.has(view.kind)
    } catch {
      return true
    }
  }

  /** The workspace and the other folders that the session may write in, without those inside one of the others. */
  private foldersOf(session: Session): string[] {
    const policy = peek(this.ctx, 'sandboxPolicy')?.resolve({ session })
    const workspace = policy?.workspaceRoot ?? session.header.cwd ?? placesOf(this.ctx).cwd
    const all = [...new Set([workspace, ...(policy?.writableRoots ?? [])])]
    const covers = (outer: string, inner: string): boolean => isInside(outer, inner) && !this.refusal(outer, workspace)
    return all.filter((folder) => !all.some((other) => other !== folder && covers(other, folder)))
  }

  private refusal(folder: string, workspace: string | undefined): string | undefined {
    const { userHome } = placesOf(this.ctx)
    if (isInside(folder, userHome)) return 'it holds your whole home folder'
    if (folder === workspace) return undefined
    if (dirname(folder) === '/' && folder.endsWith('tmp')) return 'it is for temporary files'
    if (isInside(userHome, folder) && relative(userHome, folder).startsWith('.')) return "it holds a tool's own files"
    return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? undefined : 'it is not a folder'
  }

  private recorderOf(session: Session): Recorder {
    const { ctx } = this
    let recorder = this.recorders.get(session)
    if (recorder) return recorder
    recorder = new Recorder({
      settings: () => this.settings(this.foldersOf(session)),
      record: () => turnsOf(this.root, eventsOfLatestTurn(session))[0]?.record,
      refusal: (folder) => this.refusal(folder, this.foldersOf(session)[0]),
      jobs: () => {
        const jobs = ctx.get('jobs')?.list(ctx.get('agents')?.get(session.id)) ?? []
        return jobs.filter(({ startedAt }) => startedAt >= (session.latest('turn/start')?.time ?? 0))
      },
      isTurnOpen: () => session.openTurn !== undefined,
      recorded: (record) => void this.share(this.settings(this.foldersOf(session)), session.id, record),
      warn: (message) => ctx.logger.warn('%s', message),
    })
    this.recorders.set(session, recorder)
    return recorder
  }

  private async settle(session: Session): Promise<void> {
    const recorder = this.recorders.get(session)
    if (!recorder) return
    await recorder.settle()
    await this.sharing.latest
    const stamp = join(this.root, 'last-clean-up')
    const isDue = recorder.newBytes > this.config.maxBytes / 20 || Date.now() - modifiedAt(stamp) > PRUNE_INTERVAL_MS
    if (recorder.newBytes === 0 || !isDue) return
    recorder.newBytes = 0
    writeFileSync(stamp, '')
    const pruning = import('./prune.ts')
      .then(({ prune }) => prune(this.settings(this.foldersOf(session))))
      .catch((error) => this.warn(error))
      .finally(() => this.prunings.delete(pruning))
    this.prunings.add(pruning)
  }

  /** As a turn begins: completes the record of one that was killed, and tells the model what was undone meanwhile. */
  private async catchUp(session: Session): Promise<UserMessage | undefined> {
    const lastEnd = session.latest('turn/end')
    if (!lastEnd || session.header.origin === 'subagent') return undefined
    const wasKilled = lastEnd.data.reason.kind === 'interrupted'
    const since = wasKilled ? (session.eventsOfType('turn/start').at(-2)?.time ?? 0) : lastEnd.time
    // A file's time may lag the clock by a few milliseconds.
    const mayBeRestored =
      this.ctx.get('keelSharedCheckpoints') || modifiedAt(join(this.root, 'last-restore')) >= since - 1000
    if (!wasKilled && !mayBeRestored) return undefined
    const history = await this.history(session)
    if (wasKilled) await history.diff(lastEnd.data.turn)
    const restored = history.restoredSince(since)
    if (restored.length === 0) return undefined
    const text = (await import('./describe.ts')).noticeForModel(session.header.cwd ?? '', restored)
    const restores = restored.map(({ isWhole, files, ...rest }): LoggedRestore => (isWhole ? rest : { ...rest, files }))
    return createTextMessage(text, { kind: 'plugin', plugin: 'checkpoints', form: 'notice', restores })
  }

  private warn(error: unknown): undefined {
    this.ctx.logger.warn('Checkpoints: %s', errorMessage(error))
  }
}

/** The start of the latest turn and its first message, which together identify it. */
function* eventsOfLatestTurn(session: Session): Generator<SessionEvent> {
  for (let seq = session.latest('turn/start')?.seq ?? session.seq; seq < session.seq; seq++) {
    const event = session.eventAt(seq)!
    yield event
    if (event.type === 'user/message') return
  }
}

function modifiedAt(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0
}

export default Checkpoints
