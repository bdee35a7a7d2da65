// What is known of one turn's changes: a file of JSON lines that only grows. It is apart from the session's log, so
// that another process can undo a turn while the session is open, and so that forks share the turns that they share.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { fingerprint } from '@dsh-keel/dsh-common'
import type { SessionEvent } from '@dsh-keel/dsh-session'
import type { Edit } from './store/store.ts'

/** A snapshot taken before tools ran. */
export interface Begin {
  readonly type: 'begin'
  readonly folder: string
  readonly snapshot: string
  readonly time: number
  /** The name of a file in `running/`, which its process touches every second until the matching end. */
  readonly marker: string
  /** Until the matching end no call was at work, but a background job was. */
  readonly isBetweenCalls?: true
}

/** A snapshot taken after they ran. */
export interface End {
  readonly type: 'end'
  readonly folder: string
  /** Absent if it could not be taken. */
  readonly snapshot?: string
  readonly time: number
  /** If the process was killed and the snapshot was taken later: the files that changed in between. */
  readonly changedLater?: readonly string[]
}

export type FolderEdit = Edit & { readonly folder: string }

/** Written before the first file is touched. `restored` follows when the last is. */
export interface Restore {
  readonly type: 'restore'
  readonly direction: 'undo' | 'redo'
  /** It is of the whole turn, and not of chosen files. */
  readonly isWhole: boolean
  readonly time: number
  readonly edits: readonly FolderEdit[]
}

/** What changed between a pair of snapshots that another machine took. See `sharing.ts`. */
export interface Changed {
  readonly type: 'changed'
  readonly folder: string
  /** Those of the pair's `begin`, which identify it. */
  readonly time: number
  readonly marker: string
  readonly edits: readonly (Edit & { readonly isPrivate: boolean })[]
}

export type Entry =
  | Begin
  | End
  | Changed
  | Restore
  | { readonly type: 'restored'; readonly failed: readonly string[] }
  /** A background job that the turn started, and that ran to its end within the turn. */
  | { readonly type: 'job'; readonly startedAt: number; readonly finishedAt: number }
  | { readonly type: 'not-saved'; readonly folder: string; readonly reason: string }

export class TurnRecord {
  readonly file: string

  constructor(file: string) {
    this.file = file
  }

  /** The same on every machine. */
  get name(): string {
    return basename(this.file, '.jsonl')
  }

  append(entry: Entry): void {
    mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 })
    // The newline comes first, so that a line torn by a crash does not spoil the next one.
    appendFileSync(this.file, `\n${JSON.stringify(entry)}`, { mode: 0o600, flush: entry.type === 'restore' })
  }

  entries(): Entry[] {
    if (!existsSync(this.file)) return []
    return readFileSync(this.file, 'utf8').split('\n').flatMap(parseLine)
  }
}

/** The file contents that an entry names. */
export function blobsOf(entry: Entry): { folder: string; id: string }[] {
  const edits =
    entry.type === 'changed'
      ? entry.edits.map((edit) => ({ ...edit, folder: entry.folder }))
      : entry.type === 'restore'
        ? entry.edits
        : []
  return edits.flatMap(({ folder, from, to }) => [from, to].flatMap((side) => (side ? { folder, id: side.blob } : [])))
}

function parseLine(line: string): Entry[] {
  try {
    return [JSON.parse(line)]
  } catch {
    return []
  }
}

export interface Turn {
  readonly number: number
  readonly record: TurnRecord
}

/** The turns among a session's events, oldest first. A fork copies events as they are, so it finds the same records. */
export function turnsOf(root: string, events: Iterable<SessionEvent>): Turn[] {
  const starts: { number: number; identity: unknown[] }[] = []
  for (const event of events) {
    if (event.type === 'turn/start') starts.push({ number: event.data.turn, identity: [event.time, event.seq] })
    else if (event.type === 'user/message' && starts.at(-1)?.identity.length === 2) {
      starts.at(-1)!.identity.push(event.data.id)
    }
  }
  return starts.map(({ number, identity }) => {
    const name = fingerprint(JSON.stringify(identity), 32)
    return { number, record: new TurnRecord(join(root, 'turns', `${name}.jsonl`)) }
  })
}
