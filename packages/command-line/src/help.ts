// Turns the tables of flags and commands into help and reference text.
import { align } from './columns.ts'
import type { Action, Command } from './command.ts'
import { frontEndFlags, hostFlags, type FrontEndFlag, type HostFlag } from './flags.ts'
import { namesOf, type Flag } from './parse.ts'

type AnyFlag = HostFlag & FrontEndFlag

const MAX_PADDING = 32

const everyFlag = (): [string, AnyFlag][] => [...hostFlags(), ...frontEndFlags()]

function cellsOf([key, flag]: [string, Flag]): [syntax: string, help: string] {
  const syntax = [namesOf(key, flag).join(', '), flag.optional ? `[${flag.value}]` : flag.value]
    .filter(Boolean)
    .join(' ')
  return [syntax, flag.repeat === 'all' ? `${flag.help}; may be repeated` : flag.help]
}

/** The flags of `dsh` under their headings. */
export function flagHelp(): string {
  const flags = everyFlag()
  const lines = align(flags.map(cellsOf), '  ', MAX_PADDING)
  const groups = [...new Set(flags.map(([, { group }]) => group))]
  return [...groups.filter((group) => group !== 'General'), 'General']
    .map((group) => [group, ...lines.filter((_, at) => flags[at]![1].group === group)].join('\n'))
    .join('\n\n')
}

/** The flags of `dsh` as a Markdown table. */
export function flagReference(): string {
  const code = (text: string | undefined): string => (text ? `\`${text}\`` : '')
  const rows = everyFlag().map(([key, flag]) => {
    const [syntax, help] = cellsOf([key, flag])
    const sets = flag.sets && `${flag.sets.row}.${flag.sets.key}`
    return `| ${code(syntax)} | ${help} | ${code(flag.variable)} | ${code(sets)} |`
  })
  return ['| Flag | Effect | Variable | Sets |', '|---|---|---|---|', ...rows].join('\n')
}

/** What `dsh NAME --help` prints. */
export function commandHelp(name: string, command: Command<never>): string {
  const flagCells = ({ flags = {} }: Action<never>): [string, string][] => Object.entries(flags).map(cellsOf)
  const footer = 'It also takes --json and the flags of dsh --help, such as --profile, --config and --patch.'
  if (!('actions' in command)) {
    const usage = `Usage: dsh ${name}${command.words ? ` ${command.words}` : ''} [FLAGS]`
    return [usage, command.help, align(flagCells(command), '  ').join('\n'), footer].filter(Boolean).join('\n\n')
  }
  const cells = Object.entries(command.actions).flatMap(([own, action]) => [
    ...action.help.split('\n').map((line, at) => [at ? '' : `${own} ${action.words ?? ''}`, line]),
    ...flagCells(action).map(([syntax, help]) => [`    ${syntax}`, help]),
  ])
  const usage = `Usage: dsh ${name} COMMAND [FLAGS]`
  return [usage, align(cells, '  ', MAX_PADDING).join('\n'), command.help, footer].filter(Boolean).join('\n\n')
}
