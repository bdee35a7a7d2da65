import type { VNode } from 'preact'
import type { EntryDetail } from '../../src/protocol.ts'
import { Code, FileDiffs, prettyArguments } from './code.tsx'

/** What a call was given, and what came of it. */
export function CallBody({ detail: { entry, card } }: { detail: EntryDetail }): VNode | null {
  if (entry.kind !== 'call' || !card) return null
  return (
    <>
      {card.diffs.length > 0 ? (
        <FileDiffs diffs={card.diffs} />
      ) : card.command === undefined ? (
        <Code text={prettyArguments(entry.arguments)} />
      ) : (
        <Code class="command" text={card.command} />
      )}
      {card.output && <Code class={entry.error ? 'output bad' : 'output'} text={card.output} />}
    </>
  )
}
