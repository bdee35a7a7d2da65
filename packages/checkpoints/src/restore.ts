// Takes edits back. Each file is copied to the store and the plan is on disk before the first file is touched, so a
// restore that is killed can be finished, and one that is finished can be taken back in turn.
import { dirname, join } from 'node:path'
import { errorMessage, removeAbandonedDrafts } from '@dsh-keel/dsh-common'
import { storeOf, type Settings } from './settings.ts'
import { isSameVersion, LINK_MODE, type Edit, type Store, type Version } from './store/store.ts'
import type { FileEdits, LeftAlone, TurnChanges } from './turn-changes.ts'
import type { FolderEdit, Restore } from './turn-record.ts'
import { putFile, readCurrent, removeFile } from './work-tree.ts'

const CHANGED_SINCE = 'it has been changed since, and the changes conflict'

export interface Outcome {
  readonly edits: FolderEdit[]
  readonly conflicts: LeftAlone[]
}

/** What a file would be without `edits`, keeping whatever else was done to it. Undefined if they conflict. */
export async function without(
  store: Store,
  current: Version | null,
  edits: readonly Edit[],
): Promise<Version | null | undefined> {
  let version = current
  for (const { from, to } of edits.toReversed()) {
    if (isSameVersion(version, to)) version = from
    else if (isSameVersion(version, from)) continue
    else if (!version || !from || !to || [version, from, to].some(({ mode }) => mode === LINK_MODE)) return undefined
    else {
      const blob = await mergeContent(store, version.blob, to.blob, from.blob)
      if (!blob) return undefined
      version = { mode: version.mode === to.mode ? from.mode : version.mode, blob }
    }
  }
  return version
}

/** Settles without git what needs no merge of lines, which is also what works for a binary file. */
async function mergeContent(store: Store, current: string, base: string, wanted: string): Promise<string | undefined> {
  if (current === base) return wanted
  return base === wanted || current === wanted ? current : store.merge(current, base, wanted)
}

/** Decides what each file is to become, and copies those that the store does not have. Call it with the stores locked. */
export async function planRestore(settings: Settings, files: Iterable<FileEdits>): Promise<Outcome> {
  const plan: Outcome = { edits: [], conflicts: [] }
  for (const { folder, path, edits } of files) {
    const store = storeOf(settings, folder)
    try {
      const current = readCurrent(folder, path, settings.maxFileBytes)
      const from = current && { mode: current.mode, blob: current.blob }
      if (current && current.blob !== edits.at(-1)?.to?.blob) await store.write(current.content)
      const to = await without(store, from, edits)
      if (to === undefined) throw new Error(from ? CHANGED_SINCE : 'it has been deleted since')
      plan.edits.push({ folder, path, from, to })
    } catch (error) {
      plan.conflicts.push({ file: join(folder, path), reason: errorMessage(error) })
    }
  }
  return plan
}

/** Carries out a plan, or the rest of one. A file that is no longer as the plan found it is left alone. */
export async function applyRestore(settings: Settings, { edits }: Restore, turn: TurnChanges): Promise<Outcome> {
  const outcome: Outcome = { edits: [], conflicts: [] }
  const attempt = async (edit: FolderEdit, change: () => void | Promise<void>): Promise<void> => {
    const { folder, path, from, to } = edit
    try {
      const current = readCurrent(folder, path, settings.maxFileBytes)
      if (!isSameVersion(current, to)) {
        if (!isSameVersion(current, from)) throw new Error(CHANGED_SINCE)
        await change()
      }
      outcome.edits.push(edit)
    } catch (error) {
      outcome.conflicts.push({ file: join(folder, path), reason: errorMessage(error) })
    }
  }

  for (const dir of new Set(edits.map(({ folder, path }) => dirname(join(folder, path))))) removeAbandonedDrafts(dir)
  // Deletions come first, since a file may have to go where a folder is now.
  for (const edit of edits) if (!edit.to) await attempt(edit, () => removeFile(edit.folder, edit.path, turn.startedAt))
  for (const folder of new Set(edits.map((edit) => edit.folder))) {
    const writes = edits.filter((edit) => edit.to && edit.folder === folder)
    let next = 0
    for await (const content of storeOf(settings, folder).read(writes.map(({ to }) => to!.blob))) {
      const edit = writes[next++]!
      const isPrivate = turn.files.get(join(folder, edit.path))?.isPrivate ?? false
      await attempt(edit, () => putFile(folder, edit.path, { mode: edit.to!.mode, content, isPrivate }))
    }
  }
  return outcome
}
