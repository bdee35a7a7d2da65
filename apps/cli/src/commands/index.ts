import type { Command } from '@dsh-keel/dsh-command-line'
import type { Cli } from '../cli.ts'

export interface CommandEntry {
  /** Its line in `dsh --help`. */
  readonly summary: string
  load(): Promise<{ command: Command<Cli> }>
}

/** The subcommands, in the order of the help. Each one's code is loaded only when it runs. */
export const COMMANDS: ReadonlyMap<string, CommandEntry> = new Map(
  Object.entries<CommandEntry>({
    login: {
      summary: "Check and save a provider's API key",
      load: async () => ({ command: (await import('./login/index.ts')).login }),
    },
    logout: {
      summary: 'Remove a saved API key',
      load: async () => ({ command: (await import('./login/index.ts')).logout }),
    },
    models: {
      summary: 'List the models with their prices, or save the default',
      load: () => import('./models/index.ts'),
    },
    settings: {
      summary: 'Show or change the saved settings of Keel and its plugins',
      load: () => import('@dsh-keel/dsh-settings/command'),
    },
    sessions: {
      summary: 'List, show, search, fork, export, import, verify, repair or remove sessions',
      load: () => import('./sessions/index.ts'),
    },
    undo: {
      summary: 'Take back the file changes of the last turn',
      load: async () => ({ command: (await import('@dsh-keel/dsh-checkpoints/command')).undo }),
    },
    redo: {
      summary: 'Return the file changes that were undone',
      load: async () => ({ command: (await import('@dsh-keel/dsh-checkpoints/command')).redo }),
    },
    diff: {
      summary: 'Print what a session changed in files',
      load: async () => ({ command: (await import('@dsh-keel/dsh-checkpoints/command')).diff }),
    },
    replay: {
      summary: "Run today's plugins against a recorded session and show the first difference",
      load: () => import('./replay/index.ts'),
    },
    batch: {
      summary: 'Run a file of tasks, each in a checkout of its own',
      load: async () => ({ command: (await import('@dsh-keel/dsh-batch/command')).batch }),
    },
    worker: {
      summary: 'Run the tasks of a fleet on Temporal',
      load: async () => ({ command: (await import('@dsh-keel/dsh-batch/command')).worker }),
    },
    acp: { summary: 'Serve an editor through the Agent Client Protocol', load: () => import('./acp/index.ts') },
    doctor: { summary: 'Check the plugin tree, the keys and the sandbox', load: () => import('./doctor/index.ts') },
    trust: {
      summary: "Show, accept or revoke the project's files that run code or widen access",
      load: () => import('@dsh-keel/dsh-project/command'),
    },
    sandbox: {
      summary: 'Show what the sandbox enforces here, or run one command in it',
      load: () => import('./sandbox/index.ts'),
    },
    plugin: { summary: 'Add, remove, list, create or check plugins', load: () => import('@dsh-keel/dsh-plugin-tools') },
    mcp: {
      summary: 'Add, list, remove or sign in to MCP servers',
      load: () => import('@dsh-keel/dsh-mcp-client/command'),
    },
    tools: { summary: 'List tools, or call one without a model', load: () => import('./tools/index.ts') },
    explain: { summary: 'Show which plugins handled a tool call', load: () => import('./explain/index.ts') },
    prompt: {
      summary: 'Show the assembled prompt and what each plugin costs',
      load: () => import('./prompt/index.ts'),
    },
    completion: {
      summary: 'Print the script that completes dsh in bash, zsh or fish',
      load: async () => ({ command: (await import('./completion/index.ts')).completionCommand(COMMANDS) }),
    },
  }),
)
