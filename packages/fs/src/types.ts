import type { Awaitable, Branded } from '@dsh-keel/dsh-common'

export type FsTargetKey = Branded<'FsTargetKey'>
export const FsTargetKey = (key: string): FsTargetKey => key as FsTargetKey

/** Opaque. It changes whenever the file does. */
export type FsVersion = Branded<'FsVersion'>
export const FsVersion = (version: string): FsVersion => version as FsVersion

/** A place in a file system, whether or not anything is there. */
export interface FsTarget {
  /** The same for every path that leads here. Locally, the real path. */
  readonly targetKey: FsTargetKey
  /** The path as it was asked for, made absolute. */
  readonly displayPath: string
}

export interface FsInfo {
  version: FsVersion
  type: 'file' | 'directory' | 'other'
  /** In bytes, for files. */
  size?: number
}

export interface FsPathInfo extends Omit<FsInfo, 'type'> {
  type: FsInfo['type'] | 'symlink'
}

export interface FsDirEntry extends Partial<FsInfo> {
  name: string
  type: FsInfo['type']
  target: FsTarget
}

/** What a write expects to find. With no intent, it replaces whatever is there. */
export type FsWriteIntent = { kind: 'createIfAbsent' } | { kind: 'replaceIfVersion'; version: FsVersion }

export interface FsWriteOptions {
  /** Gives the new text CRLF line endings if the file had them. */
  keepLineEndings?: boolean
}

export interface FsTextStream extends AsyncIterable<string> {
  /** Set by the end of the iteration, if the file was not plain UTF-8. */
  encoding?: { name: string; confident: boolean }
  /** The text is the file's without its secrets, as confined commands see it. */
  masked?: boolean
}

export interface FsEditIntent {
  version: FsVersion
}

export interface FsEditRequest {
  oldString: string
  newString: string
  replaceAll?: boolean
}

export interface FsEditOutcome {
  version: FsVersion
  before: string
  after: string
}

export interface FsWriteOutcome extends Omit<FsEditOutcome, 'before'> {
  operation: 'create' | 'update'
  /** Null if the file is new, was not text, or was too large to load. */
  before: string | null
}

export type FsObservation = { kind: 'present'; version: FsVersion } | { kind: 'absent' }

// Tools raise these events, and pass their execution as `actor`. The service raises none.
declare module '@deepseek-ai/cordis' {
  interface Events {
    /** A tool has read, written or edited the target, or found it missing. */
    'fs/observed'(target: FsTarget, observation: FsObservation, actor: object | undefined): void
    /** Waterfall: the condition for a write. `undefined` means none. */
    'fs/write-intent'(
      target: FsTarget,
      actor: object | undefined,
      next: () => Promise<FsWriteIntent | undefined>,
    ): Awaitable<FsWriteIntent | undefined>
    /** Waterfall: the version that an edit must find. `undefined` means any. */
    'fs/edit-intent'(
      target: FsTarget,
      actor: object | undefined,
      next: () => Promise<FsEditIntent | undefined>,
    ): Awaitable<FsEditIntent | undefined>
  }
}
