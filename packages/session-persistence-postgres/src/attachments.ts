import type { ByteStore } from '@dsh-keel/dsh-attachment'
import type { Database } from './database.ts'
import { toColumn } from './text.ts'

/** The bytes of images. An id is a hash of them, so every write is safe to repeat. */
export function attachmentBytes({ query }: Database): ByteStore {
  return {
    async put(id, data) {
      await query('INSERT INTO dsh.attachments VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET saved_at = now()', [
        toColumn(id),
        data,
      ])
    },
    async get(id) {
      return (await query('SELECT data FROM dsh.attachments WHERE id = $1', [toColumn(id)])).rows[0]?.data
    },
    async savedAt(id) {
      const { rows } = await query('SELECT saved_at FROM dsh.attachments WHERE id = $1', [toColumn(id)])
      return rows[0]?.saved_at.getTime()
    },
    async remove(id) {
      await query('DELETE FROM dsh.attachments WHERE id = $1', [toColumn(id)])
    },
  }
}
