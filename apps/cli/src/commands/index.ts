import type { Cli } from '../host/cli.ts'

export type { App } from '../host/app.ts'
export type { BootOptions, Cli } from '../host/cli.ts'

/** The module of a subcommand. */
export interface Command {
  /** What `dsh NAME --help` prints. */
  readonly usage: string
  /** Resolves to the exit code. A thrown error is printed as one line, and exits 1. */
  run(cli: Cli): Promise<number>
}

export const COMMANDS: ReadonlyMap<string, () => Promise<Command>> = new Map<string, () => Promise<Command>>([
  ['doctor', () => import('./doctor/index.ts')],
  ['explain', () => import('./explain/index.ts')],
  ['plugin', () => import('./plugin/index.ts')],
  ['prompt', () => import('./prompt/index.ts')],
  ['replay', () => import('./replay/index.ts')],
  ['sandbox', () => import('./sandbox/index.ts')],
  ['sessions', () => import('./sessions/index.ts')],
  ['tools', () => import('./tools/index.ts')],
])
