import { realpath, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { errorMessage, HarnessError, randomUUID } from '@dsh-keel/dsh-common'
import type { SessionHeader } from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-session/persistence'
import { defineDomain, domainTable, type Domain, type KvTable } from '@dsh-keel/dsh-storage/domain'

declare module '@deepseek-ai/cordis' {
  interface Context {
    workspaceRegistry: WorkspaceRegistry
  }
}

export const WorkspaceId = (id: string): string => id

interface WorkspaceRecord {
  /** Without symbolic links. */
  path: string
  title: string
  /** The newest first. */
  sessionIds: string[]
  /** As ISO 8601 text. */
  createdAt: string
  updatedAt: string
}

/** A folder that sessions work in. Its fields always give the latest values. */
export interface Workspace extends Readonly<WorkspaceRecord> {
  readonly id: string
  setTitle(title: string): Promise<void>
  /** It rejects if the session works in another folder. */
  attachSession(id: string): Promise<void>
  detachSession(id: string): Promise<void>
  status(): Promise<'ok' | 'missing-dir'>
}

interface RegistryState {
  initialized: boolean
  workspaceIds: string[]
  archivedSessionIds: string[]
  /** Sessions that were made before this time have been sorted into their workspaces. */
  scannedAt: number
}

const [text, texts] = [Schema.string().required(), Schema.array(Schema.string())]
const RECORD = Schema.object({ path: text, title: text, sessionIds: texts, createdAt: text, updatedAt: text })
const STATE = Schema.object({
  initialized: Schema.boolean().default(true),
  workspaceIds: texts,
  archivedSessionIds: texts,
  scannedAt: Schema.number().default(0),
})

/** The name, version and fields are upstream's, so its list of workspaces carries over. */
const DOMAIN = defineDomain({
  name: 'workspace',
  version: 2,
  tables: { workspaces: domainTable({ parse: (value) => RECORD(value as never) as WorkspaceRecord }) },
  global: { schema: { parse: (value: unknown) => STATE(value as never) as RegistryState }, initial: STATE({}) },
})

/** `ctx.workspaceRegistry`: the folders that people work in. A folder joins the list with its first session. */
export class WorkspaceRegistry extends Service {
  static inject: string[] = ['storageDomain']

  private domain!: Domain<typeof DOMAIN>
  private readonly writes: { last: Promise<unknown> } = { last: Promise.resolve() }

  constructor(ctx: Context) {
    super(ctx, 'workspaceRegistry')
    // The kernel awaits this before others see the service. As a method, its name would defeat isolated declarations.
    Object.assign(this, { [Service.init]: () => this.load() })
  }

  private async load(): Promise<void> {
    const { ctx } = this
    this.domain = await ctx.storageDomain.open(DOMAIN)
    ctx.effect(() => () => this.writes.last.then(() => this.domain.close()), 'workspaces')
    const warn = (error: unknown): void => ctx.logger.warn('Could not save the workspaces: %s', errorMessage(error))
    ctx.on('session/created', ({ header }) => void this.inOrder(() => this.adopt([header])).catch(warn))

    // This row is loaded only by runs that need it, so others may have made sessions since it last was.
    const [since, now] = [this.domain.global.get().scannedAt, Date.now()]
    const stored = (await ctx.get('sessionPersistence')?.list()) ?? []
    const open = ctx.get('sessions')?.list() ?? []
    const fresh = [...stored, ...open.map(({ header }) => header)].filter(({ createdAt }) => createdAt >= since)
    if (fresh.length > 0)
      await this.inOrder(() => this.adopt(fresh).then(() => this.setState({ scannedAt: now }))).catch(warn)
  }

  get archivedSessionIds(): readonly string[] {
    return this.domain.global.get().archivedSessionIds
  }

  list(): Workspace[] {
    // Another process may have added a workspace, and lost the race to save the order.
    const ids = new Set([...this.domain.global.get().workspaceIds, ...this.table().keys()])
    return [...ids].flatMap((id) => this.get(id) ?? [])
  }

  get(id: string): Workspace | undefined {
    const initial = this.table().get(id)
    if (!initial) return undefined
    const current = (): WorkspaceRecord => this.table().get(id) ?? initial
    const change = (edit: (record: WorkspaceRecord) => Partial<WorkspaceRecord>): Promise<void> =>
      this.inOrder(() => this.change(id, edit))
    return {
      id,
      path: initial.path,
      createdAt: initial.createdAt,
      get title() {
        return current().title
      },
      get sessionIds() {
        return [...current().sessionIds]
      },
      get updatedAt() {
        return current().updatedAt
      },
      setTitle: async (title) => change(() => ({ title: text(title) })),
      attachSession: async (sessionId) => {
        await this.checkFolderOf(sessionId, initial.path)
        await change(({ sessionIds }) => ({ sessionIds: withNewest([sessionId], sessionIds) }))
      },
      detachSession: (sessionId) =>
        change(({ sessionIds }) => ({ sessionIds: sessionIds.filter((other) => other !== sessionId) })),
      status: () =>
        folderAt(initial.path).then(
          () => 'ok' as const,
          () => 'missing-dir' as const,
        ),
    }
  }

  /** Gives the folder's workspace, which it puts first in the list if it is new. It rejects if there is no such folder. */
  create(path: string, title?: string): Promise<Workspace> {
    return this.inOrder(async () => this.ensure(await folderAt(path), title))
  }

  async resolveByPath(path: string): Promise<Workspace | undefined> {
    const folder = await realpath(path)
    return this.list().find((workspace) => workspace.path === folder)
  }

  /** Takes it off the list. The folder and its sessions stay. */
  delete(id: string): Promise<boolean> {
    return this.inOrder(async () => {
      if (!(await this.table().delete(id))) return false
      await this.setState({ workspaceIds: this.ids() })
      return true
    })
  }

  /** Moves a workspace before another, or to the end, and resolves to the new order. */
  insertBefore(id: string, beforeId?: string): Promise<string[]> {
    return this.inOrder(async () => {
      const unknown = [id, beforeId ?? id].find((each) => !this.get(each))
      if (unknown !== undefined) throw new HarnessError(`There is no workspace "${unknown}".`, 'WORKSPACE_NOT_FOUND')
      if (id === beforeId) return this.ids()
      const workspaceIds = this.ids().filter((other) => other !== id)
      workspaceIds.splice(beforeId === undefined ? workspaceIds.length : workspaceIds.indexOf(beforeId), 0, id)
      await this.setState({ workspaceIds })
      return workspaceIds
    })
  }

  /** Hides a session from the page's list. It is still stored, and a search finds it. */
  archiveSession(id: string): Promise<void> {
    return this.inOrder(async () => {
      await this.headerOf(id)
      await this.setState({ archivedSessionIds: withNewest([id], this.archivedSessionIds) })
    })
  }

  private async adopt(headers: readonly SessionHeader[]): Promise<void> {
    const byFolder = new Map<string, string[]>()
    for (const { id, cwd, origin } of headers.toSorted((a, b) => a.createdAt - b.createdAt)) {
      if (cwd === undefined || origin === 'subagent') continue
      if (!byFolder.has(cwd)) byFolder.set(cwd, [])
      byFolder.get(cwd)!.push(id)
    }
    for (const [cwd, ids] of byFolder) {
      const folder = await folderAt(cwd).catch(() => undefined)
      if (!folder) continue
      const { id } = await this.ensure(folder)
      await this.change(id, ({ sessionIds }) => ({ sessionIds: withNewest(ids.toReversed(), sessionIds) }))
    }
  }

  private async ensure(path: string, title: string = basename(path) || path): Promise<Workspace> {
    const known = this.list().find((workspace) => workspace.path === path)
    if (known) return known
    const [id, now, others] = [randomUUID(), new Date().toISOString(), this.ids()]
    await this.table().put(id, RECORD({ path, title, sessionIds: [], createdAt: now, updatedAt: now }))
    await this.setState({ workspaceIds: [id, ...others] })
    return this.get(id)!
  }

  private async change(id: string, edit: (record: WorkspaceRecord) => Partial<WorkspaceRecord>): Promise<void> {
    await this.table().update(id, (record) => ({ ...record, ...edit(record), updatedAt: new Date().toISOString() }))
  }

  private async checkFolderOf(sessionId: string, path: string): Promise<void> {
    const { cwd } = await this.headerOf(sessionId)
    if (cwd !== undefined && (await realpath(cwd).catch(() => cwd)) === path) return
    throw new HarnessError(
      `Session ${sessionId} works in ${cwd ?? 'no folder'}, and not in ${path}.`,
      'WRONG_WORKSPACE',
    )
  }

  private async headerOf(id: string): Promise<SessionHeader> {
    const header =
      this.ctx.get('sessions')?.get(id)?.header ?? (await this.ctx.get('sessionPersistence')?.readFrom(id, 0))?.meta
    if (header) return header
    throw new HarnessError(`There is no session "${id}".`, 'SESSION_NOT_FOUND')
  }

  private ids(): string[] {
    return this.list().map(({ id }) => id)
  }

  private table(): KvTable<string, WorkspaceRecord> {
    return this.domain.table('workspaces')
  }

  private setState(changes: Partial<RegistryState>): Promise<void> {
    return this.domain.global.set({ ...this.domain.global.get(), ...changes })
  }

  private inOrder<T>(work: () => Promise<T>): Promise<T> {
    const result = this.writes.last.then(work)
    this.writes.last = result.catch(() => {})
    return result
  }
}

/** The list with those of `ids` that it lacks at its front. */
function withNewest(ids: readonly string[], list: readonly string[]): string[] {
  const known = new Set(list)
  return [...new Set(ids.filter((id) => !known.has(id))), ...list]
}

async function folderAt(path: string): Promise<string> {
  const folder = await realpath(path)
  if ((await stat(folder)).isDirectory()) return folder
  throw new HarnessError(`${path} is not a folder, so it cannot be a workspace.`, 'NOT_A_FOLDER')
}

export default WorkspaceRegistry
