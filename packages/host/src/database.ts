// `DSH_DATABASE_URL` moves what Keel stores to PostgreSQL, in every profile and with no patch.
import { isRecord, type Places } from '@dsh-keel/dsh-common'
import { allRows, canonicalName, findRow, makeRows, type Row } from '@dsh-keel/dsh-loader'

const VARIABLE = 'DSH_DATABASE_URL'
const FILE_STORE = '@dsh-keel/dsh-session-persistence-jsonl'
export const DATABASE_STORE = '@dsh-keel/dsh-session-persistence-postgres'

/** The rows with the database in the place of the stores that use files. A tree that stores no sessions stays as it is. */
export function withDatabase(rows: readonly Row[], { env, home }: Places): readonly Row[] {
  if (!env[VARIABLE]?.trim()) return rows
  const isRowOf = (module: string) => (row: Row) => canonicalName(row.name) === module && row.disabled !== true
  const [fileRow, ownRow] = [FILE_STORE, DATABASE_STORE].map((module) => allRows(rows).find(isRowOf(module)))
  if (!fileRow && !ownRow) return rows

  // The row comes from the home, so that its package is never looked for in a repository that nobody has trusted.
  const [made] = makeRows([{ id: 'session-persistence-postgres', name: DATABASE_STORE }], VARIABLE, { cwd: home })
  // A user adds the row only to configure it. Without it nothing would be stored, so it counts as a stock row.
  const row = ownRow ?? made!
  const store: Row = { ...row, role: { holdsState: true, notInReplay: true }, layer: { ...row.layer, kind: 'stock' } }

  const domains = findRow(rows, 'storage-domain', '@dsh-keel/dsh-storage/domain')
  if (isRecord(domains?.config) && domains.config.backend === 'json') {
    domains.overlays.push({ config: { backend: 'postgres' }, origin: VARIABLE })
  }
  const swap = (list: readonly Row[]): Row[] =>
    list.flatMap((each) => {
      if (each.children) return { ...each, children: swap(each.children) }
      if (each === (fileRow ?? ownRow)) return store
      return each === ownRow ? [] : each
    })
  return swap(rows)
}
