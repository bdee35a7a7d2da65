// What the agent changed, without what anybody else did to the same files in between.
import { join } from 'node:path'
import { decodeBytes } from '@dsh-keel/dsh-common'
import { without } from './restore.ts'
import { storeOf, type Settings } from './settings.ts'
import { isSameVersion, type Edit } from './store/store.ts'
import type { FileEdits, LeftAlone, TurnChanges } from './turn-changes.ts'
import type { FolderEdit } from './turn-record.ts'

export interface ChangedFile {
  /** Absolute. */
  readonly file: string
  readonly kind: 'created' | 'changed' | 'deleted'
}

/** Both sides of a changed file. A side that did not exist is null, and a binary file has neither. */
export interface FileTexts extends ChangedFile {
  readonly isBinary: boolean
  readonly oldText: string | null
  readonly newText: string | null
}

export function kindOf({ from, to }: Edit): ChangedFile['kind'] {
  return !from ? 'created' : !to ? 'deleted' : 'changed'
}

export class Diff {
  readonly files: readonly ChangedFile[]
  readonly #settings: Settings
  readonly #edits: readonly FolderEdit[]
  readonly #turns: readonly TurnChanges[]

  static async of(settings: Settings, files: readonly FileEdits[], turns: readonly TurnChanges[]): Promise<Diff> {
    const net: FolderEdit[] = []
    for (const { folder, path, edits } of files.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
      const { to } = edits.at(-1)!
      const merged = await without(storeOf(settings, folder), to, edits)
      const from = merged === undefined ? edits[0]!.from : merged
      if (!isSameVersion(from, to)) net.push({ folder, path, from, to })
    }
    return new Diff(settings, net, turns)
  }

  private constructor(settings: Settings, edits: readonly FolderEdit[], turns: readonly TurnChanges[]) {
    this.files = edits.map((edit) => ({ file: join(edit.folder, edit.path), kind: kindOf(edit) }))
    this.#settings = settings
    this.#edits = edits
    this.#turns = turns
  }

  /** What else changed, but was not saved and so cannot be shown. */
  unsaved(): LeftAlone[] {
    return [...new Map(this.#turns.flatMap((turn) => turn.unsaved()).map((each) => [each.file, each])).values()]
  }

  /** One patch for each folder, which `git apply` takes there. With `binary`, it holds binary files too. */
  patches({ binary = false }: { binary?: boolean } = {}): Promise<{ folder: string; patch: Buffer }[]> {
    return Promise.all(
      [...new Set(this.#edits.map(({ folder }) => folder))].map(async (folder) => {
        const edits = this.#edits.filter((edit) => edit.folder === folder)
        return { folder, patch: await storeOf(this.#settings, folder).patch(edits, binary) }
      }),
    )
  }

  /** Undefined if the file is not one of {@link files}. */
  async texts(file: string): Promise<FileTexts | undefined> {
    const edit = this.#edits.find(({ folder, path }) => join(folder, path) === file)
    if (!edit) return undefined
    const blobs = [edit.from, edit.to].flatMap((version) => version?.blob ?? [])
    const texts: (string | undefined)[] = []
    for await (const content of storeOf(this.#settings, edit.folder).read(blobs)) texts.push(decodeBytes(content)?.text)
    const isBinary = texts.includes(undefined)
    const oldText = edit.from && !isBinary ? texts[0]! : null
    return { file, kind: kindOf(edit), isBinary, oldText, newText: edit.to && !isBinary ? texts.at(-1)! : null }
  }
}
