import type { SharedCheckpoints } from '@dsh-keel/dsh-checkpoints'
import type { PostgresLogs } from './logs.ts'
import { toColumn } from './text.ts'

/** What each turn changed in files. It belongs to its session, and is deleted with it. */
export function sharedCheckpoints({ database, leases }: PostgresLogs): SharedCheckpoints {
  return {
    async list(turns) {
      const sql = 'SELECT turn, id, entries FROM dsh.checkpoints WHERE turn = ANY ($1) ORDER BY position'
      return (await database.query<{ turn: string; id: string; entries: string }>(sql, [turns])).rows
    },

    add: (sessionId, { turn, id, entries }, files) =>
      database.transaction(async (query) => {
        const { rowCount } = await query(
          `INSERT INTO dsh.checkpoints (turn, id, entries, session)
           SELECT $1, $2, $3, key FROM dsh.sessions WHERE id = $4 ON CONFLICT DO NOTHING`,
          [turn, id, entries, toColumn(sessionId)],
        )
        if (!rowCount) return
        for await (const { blob, content } of files()) {
          const sql = 'INSERT INTO dsh.checkpoint_files VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING'
          await query(sql, [turn, id, blob, content])
        }
        // A writer is fenced last, so that its session's row is locked only for the commit. An undo needs no lease.
        const lease = leases.get(sessionId)
        if (!lease) return
        const held = await query('SELECT FROM dsh.sessions WHERE key = $1 AND lease = $2 FOR SHARE', [
          lease.key,
          lease.token,
        ])
        if (!held.rowCount) throw lease.lose()
      }),

    async readFile({ turn, id }, blob) {
      const sql = 'SELECT content FROM dsh.checkpoint_files WHERE turn = $1 AND checkpoint = $2 AND blob = $3'
      return (await database.query(sql, [turn, id, blob])).rows[0]?.content
    },

    async forgetOlderThan(days) {
      // A turn goes whole, since half of its changes would be undone wrongly.
      await database.query(
        `DELETE FROM dsh.checkpoints WHERE turn IN (
           SELECT turn FROM dsh.checkpoints WHERE saved_at < now() - $1 * interval '1 day' ORDER BY saved_at LIMIT 20)`,
        [days],
      )
    },
  }
}
