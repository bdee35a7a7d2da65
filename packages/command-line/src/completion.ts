// Shell completion. The shell's script only passes the words typed so far to `dsh`, so it never goes out of date.
import { findAction, type Command } from './command.ts'
import { FRONT_END_FLAGS, HOST_FLAGS } from './flags.ts'
import { allNames, findFlag, firstWordAt, type FlagTable } from './parse.ts'

/** Where `dsh` offers nothing, each script falls back on file names. */
export const COMPLETION_SCRIPTS: Readonly<Record<string, string>> = {
  bash: `_dsh() { COMPREPLY=($(dsh completion words -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)); }
complete -o default -F _dsh dsh`,
  zsh: `_dsh() {
  local -a found=($(dsh completion words -- "\${(@)words[2,CURRENT]}" 2>/dev/null))
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _dsh dsh`,
  fish: `function __dsh_complete
  set -l current (commandline -ct)
  set -l found (dsh completion words -- (commandline -opc)[2..] "$current" 2>/dev/null)
  if set -q found[1]; printf '%s\\n' $found; else; __fish_complete_path "$current"; end
end
complete -c dsh -f -a '(__dsh_complete)'`,
}

/**
 * What the last of `typed` could become.
 * @param commands Loads each subcommand, by name. One that loads as `undefined` starts a front end.
 */
export async function completions(
  typed: readonly string[],
  commands: ReadonlyMap<string, () => Promise<Command<never> | undefined>>,
): Promise<string[]> {
  const last = typed.at(-1) ?? ''
  if (typed.slice(0, -1).includes('--')) return []
  // zsh and fish pass `--flag=value` as one word and replace all of it. bash passes three, and replaces the value.
  const [, flag, value = ''] = /^(--[^=]+)=(.*)$/.exec(last) ?? []
  if (flag) return (await completions([...typed.slice(0, -1), flag, value], commands)).map((each) => `${flag}=${each}`)
  const [before, current] = [typed.slice(0, -1).filter((word) => word !== '='), last === '=' ? '' : last]
  let flags: FlagTable = { ...HOST_FLAGS, ...FRONT_END_FLAGS }
  const at = firstWordAt(before, flags)
  let words = at < 0 ? [...commands.keys()] : []
  let command = await commands.get(before[at] ?? '')?.()
  if (command && 'actions' in command) {
    const rest = before.slice(at + 1)
    const name = rest[firstWordAt(rest, flags)]
    if (name === undefined) words = Object.keys(command.actions)
    command = findAction(command, name ?? command.defaultAction ?? '') ?? command
  }
  if (command) flags = { ...HOST_FLAGS, json: FRONT_END_FLAGS.json, ...('run' in command && command.flags) }

  const previous = findFlag(flags, before.at(-1) ?? '')?.[1]
  const candidates = previous?.value ? (previous.choices ?? []) : current.startsWith('-') ? allNames(flags) : words
  return candidates.filter((candidate) => candidate.startsWith(current))
}
