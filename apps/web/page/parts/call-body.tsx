import { fieldsOf, parseArguments } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import type { EntryDetail } from '../../src/protocol.ts'
import { Code, CommandOutput, FileDiffs } from './code.tsx'
import { Markdown } from './markdown.tsx'

/** A diff shows what these arguments do. */
const DIFF_ARGUMENTS = ['file_path', 'content', 'old_string', 'new_string']

/** What a call was given, and what came of it. Each argument shows, in the command, in a diff or as it is. */
export function CallBody({ detail: { entry, card } }: { detail: EntryDetail }): VNode | null {
  if (entry.kind !== 'call' || !card) return null
  const { command, diffs, output } = card
  const args = parseArguments(entry.arguments)
  const fields = fieldsOf(args)
  const textOf = (tool: string, name: string): string | undefined =>
    entry.name === tool && typeof fields[name] === 'string' ? fields[name] : undefined
  const shown: Record<string, string | undefined> = {
    command,
    plan: textOf('exit_plan_mode', 'plan'),
    code: textOf('run_code', 'code'),
  }
  const others = Object.entries(fields)
    .filter(([name, value]) => shown[name] !== value)
    .filter(([name]) => !(diffs.length > 0 && DIFF_ARGUMENTS.includes(name)))
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value, undefined, 2)}`)
  return (
    <>
      {command !== undefined && <Code class="command" language="bash" text={command} />}
      {shown.plan && <Markdown text={shown.plan} />}
      {shown.code && <Code language="typescript" text={shown.code} />}
      <FileDiffs diffs={diffs} />
      {args === fields ? others.length > 0 && <Code text={others.join('\n')} /> : <Code text={entry.arguments} />}
      {output &&
        (command === undefined ? (
          <Code class={entry.error ? 'output bad' : 'output'} text={output} />
        ) : (
          <CommandOutput text={output} />
        ))}
    </>
  )
}
