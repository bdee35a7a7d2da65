import type { Action, Command } from '@dsh-keel/dsh-command-line'
import { COMPLETION_SCRIPTS, completions } from '@dsh-keel/dsh-command-line/completion'

type Commands = ReadonlyMap<string, { load(): Promise<{ command: Command<never> }> }>

export function completionCommand(commands: Commands): Command {
  const scripts = Object.entries(COMPLETION_SCRIPTS).map(([shell, script]): [string, Action] => [
    shell,
    { help: `Print the script for ${shell}`, run: async (cli) => (cli.print(script), 0) },
  ])
  const words: Action = {
    words: '-- WORD...',
    help: 'Print what the last word could become. The scripts call this',
    async run(cli, args) {
      const loaders = [...commands].map(([name, { load }]) => [name, async () => (await load()).command] as const)
      const all = new Map<string, () => Promise<Command<never> | undefined>>(loaders).set('web', async () => undefined)
      for (const word of await completions(args.words, all)) cli.print(word)
      return 0
    },
  }
  const help = `In ~/.bashrc or ~/.zshrc:  eval "$(dsh completion bash)", or zsh\nIn config.fish:           dsh completion fish | source`
  return { actions: { ...Object.fromEntries(scripts), words }, help }
}
