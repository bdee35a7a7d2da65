// Undo, redo and diff for one session.
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { HarnessError, withFileLock } from '@dsh-keel/dsh-common'
import { Diff, kindOf, type ChangedFile } from './diff.ts'
import { applyRestore, planRestore, type Outcome } from './restore.ts'
import { withStoresLocked, type Settings } from './settings.ts'
import { isSameVersion } from './store/store.ts'
import { changesOf, isRunning, type FileEdits, type LeftAlone, type TurnChanges } from './turn-changes.ts'
import type { Restore, Turn, TurnRecord } from './turn-record.ts'
import { undoStateOf } from './undo-state.ts'

/** What an undo or a redo did. */
export interface Restored {
  readonly direction: 'undo' | 'redo'
  readonly turn: number
  readonly files: readonly ChangedFile[]
  /** Files whose later changes stood in the way. They are as they were. */
  readonly conflicts: readonly LeftAlone[]
  /** What the turn changed without it being saved. */
  readonly unsaved: readonly LeftAlone[]
}

export class History {
  readonly #settings: Settings
  readonly #turns: readonly Turn[]
  readonly #lastTurn: number
  readonly #recorded: (record: TurnRecord) => Promise<void>

  /** @param recorded Called when a restore has been added to a turn's record. */
  constructor(settings: Settings, turns: readonly Turn[], recorded: (record: TurnRecord) => Promise<void>) {
    this.#recorded = recorded
    this.#settings = settings
    this.#turns = turns.filter(({ record }) => existsSync(record.file))
    this.#lastTurn = turns.at(-1)?.number ?? 0
  }

  /** Takes back the given turn, or else the latest that changed files and is not undone. Undefined if there is none. */
  undo(turn?: number): Promise<Restored | undefined> {
    return this.#alone('undo', async (finished) => {
      if (finished && (turn ?? finished.turn) === finished.turn) return finished
      for (const each of this.#select(turn).toReversed()) {
        if (turn === undefined && undoStateOf(each.record.entries()).isUndone) continue
        const restored = await this.#undoTurn(each)
        if (restored) return restored
      }
      return undefined
    })
  }

  /** Takes back this turn and all later ones, the latest first. */
  undoFrom(turn: number): Promise<Restored[]> {
    return this.#undoEach(this.#turns.filter(({ number }) => number >= turn))
  }

  /** Takes back what one turn, or the whole session, did to one file. */
  revert(file: string, turn?: number): Promise<Restored[]> {
    return this.#undoEach(this.#select(turn), file)
  }

  /** Returns the changes that the latest undo took back, or only those to one file. Undefined if nothing is undone. */
  redo(turn?: number, file?: string): Promise<Restored | undefined> {
    return this.#alone('redo', async (finished) => {
      if (finished) return finished
      const [latest] = this.#select(turn)
        .map((each) => ({ turn: each, ...undoStateOf(each.record.entries()) }))
        .filter(({ undone }) => (file ? undone.has(file) : undone.size > 0))
        .sort((a, b) => b.lastUndoTime - a.lastUndoTime)
      if (!latest) return undefined
      const edits = file ? [latest.undone.get(file)!] : [...latest.undone.values()]
      const files = edits.map((edit) => ({ ...edit, edits: [edit], isPrivate: false }))
      const changes = await changesOf(this.#settings, latest.turn.record)
      return this.#restore(latest.turn, changes, files, { direction: 'redo', isWhole: !file }, [])
    })
  }

  /** What one turn, or the whole session, changed and is not undone. */
  async diff(turn?: number): Promise<Diff> {
    const files = new Map<string, FileEdits>()
    const turns: TurnChanges[] = []
    for (const { record } of this.#select(turn)) {
      const changes = await changesOf(this.#settings, record)
      const { undone } = undoStateOf(record.entries())
      turns.push(changes)
      for (const [file, edits] of changes.files) {
        if (!undone.has(file)) files.set(file, { ...edits, edits: [...(files.get(file)?.edits ?? []), ...edits.edits] })
      }
    }
    return Diff.of(this.#settings, [...files.values()], turns)
  }

  /** The numbers of the turns in which tools ran that can change files. */
  turns(): number[] {
    return this.#turns.map(({ number }) => number)
  }

  /** The files that were undone or redone after `time`, which the model has yet to hear of. */
  restoredSince(time: number): { turn: number; direction: 'undo' | 'redo'; isWhole: boolean; files: string[] }[] {
    return this.#turns
      .flatMap(({ number, record }) => record.entries().map((entry) => ({ number, entry })))
      .flatMap(({ number, entry }) => (entry.type === 'restore' && entry.time >= time ? [{ number, ...entry }] : []))
      .filter(({ edits }) => edits.length > 0)
      .sort((a, b) => a.time - b.time)
      .map(({ number, direction, isWhole, edits }) => {
        return { turn: number, direction, isWhole, files: edits.map(({ folder, path }) => join(folder, path)) }
      })
  }

  #select(turn: number | undefined): readonly Turn[] {
    if (turn === undefined) return this.#turns
    if (Number.isInteger(turn) && turn >= 1 && turn <= this.#lastTurn) {
      return this.#turns.filter(({ number }) => number === turn)
    }
    throw new HarnessError(`There is no turn ${turn}. The session's last turn is ${this.#lastTurn}.`, 'UNKNOWN_TURN')
  }

  /** Runs `work` with no other restore going on, after finishing one that was killed. */
  #alone<T>(direction: Restore['direction'], work: (finished: Restored | undefined) => Promise<T>): Promise<T> {
    return withFileLock(join(this.#settings.root, 'restore'), async () => {
      if (this.#turns.some(({ record }) => isRunning(this.#settings, record))) {
        throw new HarnessError('The agent is still changing files. Wait for it, or stop it first.', 'SESSION_BUSY')
      }
      let finished: Restored | undefined
      for (const turn of this.#turns) {
        const { unfinished } = undoStateOf(turn.record.entries())
        if (!unfinished) continue
        const changes = await changesOf(this.#settings, turn.record)
        const outcome = await this.#apply(turn, changes, unfinished)
        finished = describe(
          turn,
          unfinished.direction,
          outcome,
          unfinished.direction === 'undo' ? changes.unsaved() : [],
        )
      }
      // Asking again for what was killed means that same undo, and not one more.
      return work(finished?.direction === direction ? finished : undefined)
    })
  }

  #undoEach(turns: readonly Turn[], file?: string): Promise<Restored[]> {
    return this.#alone('undo', async (finished) => {
      const results = [finished]
      for (const turn of turns.toReversed()) results.push(await this.#undoTurn(turn, file))
      return results.filter((result) => result !== undefined)
    })
  }

  async #undoTurn(turn: Turn, only?: string): Promise<Restored | undefined> {
    const changes = await changesOf(this.#settings, turn.record)
    const { undone, isUndone } = undoStateOf(turn.record.entries())
    const files = [...changes.files].filter(([file]) => !undone.has(file) && (only ?? file) === file)
    const unsaved = only || isUndone ? [] : changes.unsaved()
    if (files.length === 0 && unsaved.length === 0) return undefined
    const request = { direction: 'undo', isWhole: !only } as const
    return this.#restore(
      turn,
      changes,
      files.map(([, edits]) => edits),
      request,
      unsaved,
    )
  }

  async #restore(
    turn: Turn,
    changes: TurnChanges,
    files: readonly FileEdits[],
    { direction, isWhole }: Pick<Restore, 'direction' | 'isWhole'>,
    unsaved: readonly LeftAlone[],
  ): Promise<Restored> {
    for (const entry of turn.record.entries()) {
      if (entry.type !== 'changed' || existsSync(entry.folder)) continue
      const message = `Turn ${turn.number} ran on another machine, in ${entry.folder}, which is not on this one. Restore its files there.`
      throw new HarnessError(message, 'WORKSPACE_ELSEWHERE')
    }
    const folders = files.map(({ folder }) => folder)
    const planAndRecord = async (): Promise<{ plan: Outcome; restore?: Restore }> => {
      const plan = await planRestore(this.#settings, files)
      // With nothing but conflicts the turn stays as it is, so that the same command tries it again.
      if (plan.edits.length === 0 && plan.conflicts.length > 0) return { plan }
      const restore: Restore = { type: 'restore', direction, isWhole, time: Date.now(), edits: plan.edits }
      turn.record.append(restore)
      writeFileSync(join(this.#settings.root, 'last-restore'), String(restore.time))
      return { plan, restore }
    }
    const { plan, restore } = await withStoresLocked(this.#settings, folders, planAndRecord)
    const { edits, conflicts } = restore ? await this.#apply(turn, changes, restore) : { edits: [], conflicts: [] }
    return describe(turn, direction, { edits, conflicts: [...plan.conflicts, ...conflicts] }, unsaved)
  }

  async #apply({ record }: Turn, changes: TurnChanges, restore: Restore): Promise<Outcome> {
    const outcome = await applyRestore(this.#settings, restore, changes)
    record.append({ type: 'restored', failed: outcome.conflicts.map(({ file }) => file) })
    await this.#recorded(record)
    return outcome
  }
}

function describe(
  { number }: Turn,
  direction: Restore['direction'],
  { edits, conflicts }: Outcome,
  unsaved: readonly LeftAlone[],
): Restored {
  const files = edits
    .filter(({ from, to }) => !isSameVersion(from, to))
    .map((edit) => ({ file: join(edit.folder, edit.path), kind: kindOf(edit) }))
  return { direction, turn: number, files: files.sort((a, b) => (a.file < b.file ? -1 : 1)), conflicts, unsaved }
}
