// Takes a snapshot before an agent's tools start to work, and another when they pause. What changes between the two
// is the agent's doing. What changes while the model thinks, or while a person is being asked, is somebody else's.
// While a background job of the turn runs, those waits get snapshots of their own, since either may have written.
import { mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { errorCode, errorMessage, newProcessTag } from '@dsh-keel/dsh-common'
import type { JobSnapshot } from '@dsh-keel/dsh-jobs'
import { snapshotFolder, type Settings } from './settings.ts'
import type { TurnRecord } from './turn-record.ts'

/** Calls that follow each other more closely than this share one pair of snapshots. No person edits in such a gap. */
const PAUSE_MS = 200
export const HEARTBEAT_MS = 1000
/** Trying again would only cost the same time again. */
const LASTING_FAILURES = new Set<string | undefined>(['CHECKPOINT_TOO_LARGE', 'GIT_MISSING'])

export interface RecorderOptions {
  settings(): Settings
  /** The record of the session's latest turn. */
  record(): TurnRecord | undefined
  /** Why a folder is never saved. */
  refusal(folder: string): string | undefined
  /** The background jobs that the latest turn started, which may write between calls. */
  jobs(): JobSnapshot[]
  isTurnOpen(): boolean
  /** Called when a pair of snapshots is complete. */
  recorded(record: TurnRecord): void
  warn(message: string): void
}

/** The stretch of time between two snapshots. */
interface Span {
  readonly record: TurnRecord
  readonly marker: string
  readonly heartbeat: NodeJS.Timeout
  /** No call is at work, but a background job is. */
  readonly isBetweenCalls: boolean
  /** Each folder that was tried, and whether its snapshot was taken. */
  readonly folders: Map<string, boolean>
}

/** Records the changes of one top-level session, its subagents included. No failure of it stops a tool. */
export class Recorder {
  /** How much was added to the stores. */
  newBytes = 0
  readonly #options: RecorderOptions
  readonly #failures = new Map<string, { reason: string; isLasting: boolean }>()
  readonly #recordedJobs = new Set<string>()
  #queue: Promise<void> = Promise.resolve()
  #span: Span | undefined
  #runningCalls = 0
  #pause: NodeJS.Timeout | undefined

  constructor(options: RecorderOptions) {
    this.#options = options
  }

  /** Runs a call that may change files in these folders. */
  async during<T>(folders: readonly string[], call: () => Promise<T>): Promise<T> {
    this.#runningCalls++
    clearTimeout(this.#pause)
    try {
      await this.cover(folders)
      return await call()
    } finally {
      if (--this.#runningCalls === 0) this.#endAfterPause()
    }
  }

  /** Runs the wait of a call that is asking a person, and so is not writing. */
  async whileAsking<T>(ask: () => Promise<T>): Promise<T> {
    if (this.#runningCalls !== 1) return ask()
    const folders = this.#folders()
    await (this.#hasJobs() ? this.#open(folders, true) : this.#enqueue(() => this.#end()))
    return ask().finally(() => this.#runningCalls > 0 && this.cover(folders))
  }

  /** Makes sure that these folders have been saved as they were before the running calls. */
  cover(folders: readonly string[]): Promise<void> {
    return this.#open(folders, false)
  }

  /** Takes the closing snapshots now. A call that is still running, in a background subagent, starts a new pair. */
  async settle(): Promise<void> {
    clearTimeout(this.#pause)
    const folders = this.#folders()
    await this.#enqueue(() => this.#end())
    if (this.#runningCalls > 0) await this.cover(folders)
  }

  #endAfterPause(): void {
    const check = (): void => {
      if (!this.#hasJobs()) return void this.settle()
      void this.#open(this.#folders(), true)
      this.#endAfterPause()
    }
    this.#pause = setTimeout(check, PAUSE_MS).unref()
  }

  #hasJobs(): boolean {
    return this.#options.isTurnOpen() && this.#options.jobs().some((job) => job.finishedAt === undefined)
  }

  #folders(): string[] {
    return [...(this.#span?.folders.keys() ?? [])]
  }

  #open(folders: readonly string[], isBetweenCalls: boolean): Promise<void> {
    return this.#enqueue(async () => {
      if (this.#span?.isBetweenCalls !== isBetweenCalls) await this.#end()
      const span = (this.#span ??= this.#newSpan(isBetweenCalls))
      if (span) for (const folder of folders) if (!span.folders.has(folder)) await this.#begin(span, folder)
    })
  }

  #enqueue(work: () => Promise<void>): Promise<void> {
    const warn = (error: unknown): void => this.#options.warn(`A checkpoint failed: ${errorMessage(error)}`)
    return (this.#queue = this.#queue.then(work).catch(warn))
  }

  #newSpan(isBetweenCalls: boolean): Span | undefined {
    const record = this.#options.record()
    if (!record) return undefined
    const marker = `${newProcessTag()}.lock`
    const file = this.#markerFile(marker)
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
    writeFileSync(file, '')
    const touch = (): void => {
      try {
        utimesSync(file, new Date(), new Date())
      } catch {
        // Somebody has deleted the checkpoints, and the closing snapshot will say so.
      }
    }
    return { record, marker, heartbeat: setInterval(touch, HEARTBEAT_MS).unref(), isBetweenCalls, folders: new Map() }
  }

  async #begin({ record, marker, isBetweenCalls, folders }: Span, folder: string): Promise<void> {
    folders.set(folder, false)
    const failure = this.#failures.get(folder)
    const reason = this.#options.refusal(folder) ?? (failure?.isLasting ? failure.reason : undefined)
    if (reason) return record.append({ type: 'not-saved', folder, reason })
    const time = Date.now()
    await this.#snapshot(record, folder, 'begin', (snapshot) => {
      record.append({ type: 'begin', folder, snapshot, time, marker, ...(isBetweenCalls && { isBetweenCalls }) })
      folders.set(folder, true)
    })
  }

  async #end(): Promise<void> {
    if (!this.#span) return
    const { record, marker, heartbeat, folders } = this.#span
    this.#span = undefined
    clearInterval(heartbeat)
    for (const { id, status, startedAt, finishedAt } of this.#options.jobs()) {
      if (status !== 'completed' || this.#recordedJobs.has(id)) continue
      this.#recordedJobs.add(id)
      record.append({ type: 'job', startedAt, finishedAt: finishedAt! })
    }
    for (const [folder, isSaved] of folders) {
      if (!isSaved) continue
      const end = (snapshot?: string): void => record.append({ type: 'end', folder, snapshot, time: Date.now() })
      if (!(await this.#snapshot(record, folder, 'end', end))) end()
    }
    rmSync(this.#markerFile(marker), { force: true })
    this.#options.recorded(record)
  }

  /** Resolves to whether it worked. A failure is recorded for the undo to name, and is warned of once. */
  async #snapshot(
    record: TurnRecord,
    folder: string,
    moment: 'begin' | 'end',
    onTaken: (snapshot: string) => void,
  ): Promise<boolean> {
    try {
      await snapshotFolder(this.#options.settings(), folder, moment, ({ id, newBytes }) => {
        this.newBytes += newBytes
        onTaken(id)
      })
      return true
    } catch (error) {
      const reason = errorMessage(error)
      if (!this.#failures.has(folder)) this.#options.warn(`Changes in ${folder} cannot be undone: ${reason}.`)
      this.#failures.set(folder, { reason, isLasting: LASTING_FAILURES.has(errorCode(error)) })
      record.append({ type: 'not-saved', folder, reason })
      return false
    }
  }

  #markerFile(marker: string): string {
    return join(this.#options.settings().root, 'running', marker)
  }
}
