// The declaration file must import Cordis by a name that it uses. Without that, a compiler may apply the augmentation
// below before Cordis's own, and `Context` then loses `inject`, `emit` and the rest.
import type { Context } from '@deepseek-ai/cordis'

/** One row of the plugin tree, as diagnostics show it. */
export interface RowStatus {
  readonly id: string | undefined
  /** The module that the row names. */
  readonly name: string
  /**
   * An `idle` row loads when one of its services is first needed. A `partial` one runs, but not as it was written,
   * and `error` says why.
   */
  readonly state: 'active' | 'idle' | 'partial' | 'loading' | 'pending' | 'failed' | 'disabled' | 'skipped'
  /** Where the row was written, as `file:line`. */
  readonly source: string
  /** Services that a pending row lacks. */
  readonly waitingFor?: readonly string[]
  readonly error?: string
  readonly children?: readonly RowStatus[]
}

/** The folders and the environment of one host. */
export interface Places {
  /** The folder that new sessions work in. */
  readonly cwd: string
  /** Keel's own folder, `$DSH_HOME`. */
  readonly home: string
  /** The user's home folder, which `~` stands for. */
  readonly userHome: string
  readonly env: Record<string, string | undefined>
}

/** What the host tells plugins about this run. A bare Cordis context has none, so use `ctx.get('keelLaunch')`. */
export interface Launch {
  readonly places: Places
  readonly profile: string | undefined
  readonly verbose: boolean
  /** Aborts when the process begins to shut down. A front end then cancels its agents. */
  readonly signal: AbortSignal
  /** The permission preset named by a flag or variable. It beats the one that a resumed log records. */
  readonly permission: string | undefined
  /** The real standard output. Under `--json` the host diverts `process.stdout` to stderr, so events go here. */
  readonly stdout: { write(text: string): unknown }
  /** Resolves once every row is active. Never await it inside `apply`, which it waits for. */
  ready(): Promise<void>
  /** Loads the idle rows that provide a service. Once it resolves, `ctx.get` finds the service if any row has it. */
  need(service: string): Promise<void>
  rows(): RowStatus[]
  /** Configuration and plugin files that this run loaded. They run unconfined, so the sandbox protects them. */
  loadedFiles(): string[]
}

/** The services that a host gives to every plugin. */
export type HostServices = Pick<Context, 'keelLaunch' | 'cmdlineArgs' | 'appExit'>

declare module '@deepseek-ai/cordis' {
  interface Context {
    keelLaunch: Launch
    /** The arguments that `dsh` left for the front end. */
    cmdlineArgs: { get(): readonly string[] }
    /** Unloads every plugin, then ends the process with `code`. */
    appExit: (code: number) => void
  }
  interface Events {
    /** Parallel, and awaited before any plugin unloads: the time to close turns while the log can still be saved. */
    'launch/stopping'(): Promise<void> | void
  }
}
