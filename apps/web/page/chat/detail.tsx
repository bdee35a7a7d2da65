import type { VNode } from 'preact'
import type { EntryDetail, Row } from '../../src/protocol.ts'
import { sessionPath } from '../api.ts'
import { useFetched } from '../hooks.ts'
import { CallBody } from '../parts/call-body.tsx'
import { Unfetched } from '../parts/notices.tsx'
import type { Session } from '../session.ts'

/** The whole of an entry, of which its row has only the start. */
export function Detail({ row, session }: { row: Row; session: Session }): VNode {
  // A command's row changes with each line that it prints, and its entry only with its state.
  const version = row.kind === 'call' ? row.state : row
  const { value, error } = useFetched<EntryDetail>(sessionPath(session.id, `/entries/${row.index}`), { version })
  if (!value) return <Unfetched error={error} />
  const { entry } = value
  if (entry.kind === 'call') return <CallBody detail={value} />
  return <p class="plain">{entry.kind === 'assistant' ? entry.reasoning : 'text' in entry && entry.text}</p>
}
