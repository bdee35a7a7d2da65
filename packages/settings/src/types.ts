import type { Context } from '@deepseek-ai/cordis'
import type { SettingsProvider } from './provider.ts'

/** What the user has saved for one namespace. */
export type Section = Record<string, unknown>

/** A schemastery schema, whatever it takes as input. */
export type SettingsSchema<T = unknown> = (input: never) => T

export interface SettingsOptions<T> {
  /** Lies between the schema's defaults and the saved section. Most often it is the row's config. */
  base?: Partial<T>
  /** Tells a person when a change takes effect. */
  applies?: 'live' | 'restart'
  /** Throws to refuse a value that the schema accepts. */
  validate?(value: T): void
}

/** A plugin's hold on its own namespace. */
export interface SettingsScope<T> {
  get(): T
  watch(listener: (next: T, previous: T) => unknown): () => void
  update(patch: object): Promise<void>
  replace(section: object): Promise<void>
}

export type SettingsOperation =
  | { op: 'set'; path: readonly string[]; value: unknown }
  | { op: 'unset'; path: readonly string[] }

export interface SecretField {
  path: string[]
  set: boolean
}

export interface SettingsDescriptor {
  ns: string
  /** As JSON. `new Schema(schema)` restores it. */
  schema: unknown
  value: unknown
  /** Goes up with each change of the saved section. A write that names an older one is refused. */
  revision: number
  base?: unknown
  user?: unknown
  applies: 'live' | 'restart'
  /** The fields that `redactSecrets` took out. */
  secrets?: SecretField[]
  /** It is the config of one of Keel's own rows, and no plugin registered it. */
  row?: true
}

export type SettingsSource = 'update' | 'provider'

export type SettingsServices = Pick<Context, 'settings'>

declare module '@deepseek-ai/cordis' {
  interface Context {
    settings: SettingsProvider
  }
  interface Events {
    /** A value changed, by a write in this host (`update`) or from outside (`provider`). */
    'settings/updated'(ns: string, next: unknown, previous: unknown, source: SettingsSource): void
    /** A saved section changed, even if the value did not. */
    'settings/document-updated'(ns: string, revision: number): void
  }
}
