// Works out from a turn's record how much of the turn has been undone.
import { join } from 'node:path'
import type { Entry, FolderEdit, Restore } from './turn-record.ts'

export interface UndoState {
  /** The files that are undone now, by absolute path, with what undoing them did. */
  readonly undone: Map<string, FolderEdit>
  /** The turn as a whole has been undone, and not redone. */
  readonly isUndone: boolean
  readonly lastUndoTime: number
  /** A restore that a crash cut short. */
  readonly unfinished: Restore | undefined
}

export function undoStateOf(entries: readonly Entry[]): UndoState {
  const undone = new Map<string, FolderEdit>()
  let [isUndone, lastUndoTime] = [false, 0]
  let unfinished: Restore | undefined
  for (const entry of entries) {
    if (entry.type === 'restore') unfinished = entry
    if (entry.type !== 'restored' || !unfinished) continue
    const { direction, edits, isWhole, time } = unfinished
    const failed = new Set(entry.failed)
    for (const edit of edits) {
      const file = join(edit.folder, edit.path)
      if (failed.has(file)) continue
      if (direction === 'undo') undone.set(file, edit)
      else undone.delete(file)
    }
    if (direction === 'undo') lastUndoTime = time
    if (isWhole) isUndone = direction === 'undo'
    unfinished = undefined
  }
  return { undone, isUndone, lastUndoTime, unfinished }
}
