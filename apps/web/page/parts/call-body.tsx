import { fieldsOf, parseArguments } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import type { EntryDetail } from '../../src/protocol.ts'
import { Code, CommandOutput, FileDiffs, prettyArguments } from './code.tsx'

/** A diff shows what these arguments do. */
const DIFF_ARGUMENTS = ['file_path', 'content', 'old_string', 'new_string']

/** What a call was given, and what came of it. Each argument shows, in the command, in a diff or as it is. */
export function CallBody({ detail: { entry, card } }: { detail: EntryDetail }): VNode | null {
  if (entry.kind !== 'call' || !card) return null
  const { command, diffs, output } = card
  const isPlain = command === undefined && diffs.length === 0
  const others = Object.entries(fieldsOf(parseArguments(entry.arguments)))
    .filter(([name, value]) => value !== command && !(diffs.length > 0 && DIFF_ARGUMENTS.includes(name)))
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
  return (
    <>
      {command !== undefined && <Code class="command" language="bash" text={command} />}
      <FileDiffs diffs={diffs} />
      {isPlain ? (
        <Code text={prettyArguments(entry.arguments)} />
      ) : (
        others.length > 0 && <Code text={others.join('\n')} />
      )}
      {output &&
        (command === undefined ? (
          <Code class={entry.error ? 'output bad' : 'output'} text={output} />
        ) : (
          <CommandOutput text={output} />
        ))}
    </>
  )
}
