// The table of `dsh`'s flags. The help, the reference in docs/cli.md and the shell completions are made from it.
import type { Flag, FlagValues } from './parse.ts'

/** The headings of the help. */
type Group = 'Plugins' | 'Model' | 'Permission' | 'Limits' | 'Session' | 'Output' | 'General'

export interface HostFlag extends Flag {
  readonly group: Group
  /** An environment variable that counts when the flag is absent. */
  readonly variable?: string
  /** The value becomes this key of a row's config, above settings and patches. */
  readonly sets?: {
    readonly row: string
    readonly key: string
    /** What a switch sets. By default, `true`. */
    readonly to?: unknown
    /** The value is a path from the working folder, and is made absolute. */
    readonly isPath?: boolean
    /** The stock row is added to a tree that lacks it. By default, such a tree is an error. */
    readonly addsRow?: boolean
  }
  /** Subcommands refuse it. */
  readonly notOnCommands?: boolean
}

export type FrontEndName = 'headless' | 'terminal' | 'web'

export interface FrontEndFlag extends Flag {
  readonly group: Group
  /** The front ends that take it. By default, all of them. */
  readonly only?: readonly FrontEndName[]
}

/** Flags that `dsh` acts on itself, under any front end or subcommand. Each is a `HostFlag`. */
export const HOST_FLAGS = {
  profile: {
    group: 'Plugins',
    value: 'NAME',
    choices: ['headless', 'terminal', 'web'],
    help: 'A profile in $DSH_HOME/profiles: headless, terminal, web or your own',
  },
  patches: {
    group: 'Plugins',
    names: ['--patch'],
    value: 'FILE',
    repeat: 'all',
    help: 'Change or add rows',
  },
  config: { group: 'Plugins', value: 'FILE', help: 'Boot a flat list of rows instead of a profile' },
  safe: { group: 'Plugins', help: 'Leave out the third-party rows of the profile and the home' },
  trustProject: {
    group: 'Plugins',
    sets: { row: 'project', key: 'trust' },
    help: "Use the project's .mcp.json, .dsh files and allow rules without asking",
  },
  watch: { group: 'Plugins', notOnCommands: true, help: 'Reload changed plugins and patches between steps' },
  dumpConfig: { group: 'Plugins', notOnCommands: true, help: 'Print the composed rows and exit' },
  dumpDefaultConfig: { group: 'Plugins', notOnCommands: true, help: "Print the rows of the profile's bundles alone" },

  model: {
    group: 'Model',
    value: 'PROVIDER/ID',
    help: 'Such as deepseek/deepseek-v4-flash, openai/ID or anthropic/ID',
  },
  baseUrl: { group: 'Model', value: 'URL', help: "The provider's endpoint; alone, a local OpenAI-compatible server" },

  worktree: {
    group: 'Session',
    value: 'NAME',
    optional: true,
    notOnCommands: true,
    help: 'Work in a git worktree of this name, which is made if need be',
  },

  permission: {
    group: 'Permission',
    value: 'PRESET',
    variable: 'DSH_PERMISSION_MODE',
    choices: ['read-only', 'workspace-write', 'danger-full-access', 'auto'],
    help: 'read-only, workspace-write (default), danger-full-access or auto',
  },
  addDir: {
    group: 'Permission',
    value: 'FOLDER',
    repeat: 'all',
    sets: { row: 'sandbox-policy', key: 'addDirs', isPath: true },
    help: 'Let commands and file tools write in this folder too',
  },
  network: {
    group: 'Permission',
    sets: { row: 'sandbox-policy', key: 'network', to: 'on' },
    help: 'Let confined commands use the whole network',
  },
  allowHost: {
    group: 'Permission',
    value: 'HOST[:PORT]',
    repeat: 'all',
    sets: { row: 'sandbox-policy', key: 'allowHosts' },
    help: 'Let them reach this host, such as *.example.com or localhost:5432',
  },
  allowRemote: {
    group: 'Permission',
    value: 'URL',
    repeat: 'all',
    sets: { row: 'network', key: 'allowRemotes' },
    help: 'Let git fetch from and push to this remote with your credentials',
  },
  acceptLimit: {
    group: 'Permission',
    value: 'NAME',
    repeat: 'all',
    choices: ['protected-paths', 'network', 'unix-sockets'],
    sets: { row: 'sandbox', key: 'acceptLimits' },
    help: 'Run commands although this machine cannot hold the named limit',
  },

  maxSteps: {
    group: 'Limits',
    value: 'N',
    number: 'count',
    variable: 'DSH_MAX_STEPS',
    sets: { row: 'budget', key: 'maxSteps', addsRow: true },
    help: 'Stop after this many steps: 500 by default, 0 for no limit',
  },
  maxTokens: {
    group: 'Limits',
    value: 'N',
    number: 'count',
    sets: { row: 'budget', key: 'maxTokens', addsRow: true },
    help: 'Stop after this many tokens, such as 200k or 1.5m',
  },
  maxCost: {
    group: 'Limits',
    value: 'DOLLARS',
    number: 'dollars',
    sets: { row: 'budget', key: 'maxCost', addsRow: true },
    help: "Stop at this cost; the model's price must be known",
  },
  timeoutMs: {
    group: 'Limits',
    names: ['--timeout'],
    value: 'TIME',
    number: 'duration',
    sets: { row: 'budget', key: 'timeoutMs', addsRow: true },
    help: 'Stop after this long, such as 90s, 10m or 2h',
  },

  verbose: { group: 'General', help: "Show stack traces and plugins' info and debug messages" },
  help: { group: 'General', names: ['--help', '-h'], help: 'Show the help, of dsh or of a command' },
  version: { group: 'General', names: ['--version', '-V', '-v'], help: 'Show the version' },
} as const

/** Flags that `dsh` leaves in `ctx.cmdlineArgs` for the front end. Each is a `FrontEndFlag`. */
export const FRONT_END_FLAGS = {
  continue: { group: 'Session', help: 'Go on with the latest session of this folder' },
  sessionId: {
    group: 'Session',
    names: ['--resume', '--session-id'],
    value: 'ID',
    optional: true,
    repeat: 'refuse',
    needs: 'a session id, as "dsh sessions list" shows them. --continue takes the latest',
    help: 'Go on with that session; a unique prefix will do. The chat lists them if there is no ID',
  },
  fork: { group: 'Session', help: 'Go on in a copy of the session instead' },
  atTurn: { group: 'Session', value: 'N', number: 'whole', needs: 'a turn number', help: 'Fork after that turn' },
  image: {
    group: 'Session',
    only: ['headless', 'terminal'],
    value: 'FILE',
    repeat: 'all',
    needs: 'the path of an image',
    help: 'Attach an image to the task',
  },
  plan: {
    group: 'Session',
    only: ['headless', 'terminal', 'web'],
    help: 'Plan first and change nothing; unattended, print the plan and stop',
  },
  noPlan: {
    group: 'Session',
    only: ['headless', 'terminal', 'web'],
    help: 'Leave plan mode in a session that goes on',
  },
  preset: { group: 'Session', value: 'NAME', needs: 'the name of an agent preset', help: 'Start with an agent preset' },

  json: { group: 'Output', only: ['headless'], help: 'One JSON event a line, and nothing else on stdout' },
  outputSchema: {
    group: 'Output',
    only: ['headless'],
    value: 'FILE',
    needs: 'the path of a JSON Schema file',
    help: 'Make the answer JSON that fits this schema',
  },
  port: { group: 'Output', only: ['web'], value: 'N', number: 'port', help: 'The port of dsh web' },
  noOpen: { group: 'Output', only: ['web'], help: 'Keep dsh web from opening a browser' },
} as const

export type HostFlags = FlagValues<typeof HOST_FLAGS>
export type FrontEndFlags = FlagValues<typeof FRONT_END_FLAGS>

/** The two tables as lists. Their types also check every entry above. */
export const hostFlags = (): [keyof HostFlags, HostFlag][] =>
  Object.entries<HostFlag>(HOST_FLAGS) as [keyof HostFlags, HostFlag][]
export const frontEndFlags = (): [string, FrontEndFlag][] => Object.entries<FrontEndFlag>(FRONT_END_FLAGS)
