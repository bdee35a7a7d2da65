import type { Entry, EntryBase, EntryDraft } from './types.ts'

/** The list of entries, and which of them the event in hand has added or changed. */
export class Transcript {
  readonly entries: Entry[] = []
  /** Where and when new entries happen. */
  readonly now: Omit<EntryBase, 'index'> = { time: undefined, turn: 0, step: 0 }
  #changed: Entry[] = []

  add<Kind extends Entry>(draft: EntryDraft<Kind>): Kind {
    const entry = Object.assign(draft, this.now, { index: this.entries.length }) as unknown as Kind
    this.entries.push(entry)
    this.#changed.push(entry)
    return entry
  }

  update<Kind extends Entry>(entry: Kind, fields: Partial<Kind> = {}): void {
    Object.assign(entry, fields)
    if (this.#changed.at(-1) !== entry) this.#changed.push(entry)
  }

  takeChanged(): Entry[] {
    const changed = this.#changed
    this.#changed = []
    return changed
  }
}
