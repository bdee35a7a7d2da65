import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type {} from '@dsh-keel/dsh-agent'
import { placesOf } from '@dsh-keel/dsh-common'
import { storageBackendServiceKey } from '@dsh-keel/dsh-storage'
import { URL_VARIABLE } from './address.ts'
import { attachmentBytes } from './attachments.ts'
import { sharedCheckpoints } from './checkpoints.ts'
import { Database } from './database.ts'
import { PostgresLogs } from './logs.ts'
import { MIGRATIONS } from './migrations.ts'
import { PostgresSessionPersistence } from './sessions.ts'
import { PostgresStorageBackend } from './storage.ts'

export { Database, type Query } from './database.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    keelPostgres: Database
  }
}

export const name = 'session-persistence-postgres'
export const inject: string[] = ['sessions']

export interface Config {
  /** How long a session stays with a holder that has stopped renewing its lease. */
  leaseSeconds: number
  /** How long to wait for a server that has stopped answering. */
  retrySeconds: number
}

export const Config: Schema<Partial<Config>, Config> = Schema.object({
  leaseSeconds: Schema.number().min(0.5).max(3600).default(10),
  retrySeconds: Schema.number().min(0).max(3600).default(60),
})

export async function apply(ctx: Context, { leaseSeconds, retrySeconds }: Config): Promise<void> {
  const database = new Database(placesOf(ctx).env[URL_VARIABLE], {
    retryMs: retrySeconds * 1000,
    warn: (message) => ctx.logger.warn('%s', message),
  })
  await database.migrate('store', MIGRATIONS)
  ctx.provide('keelPostgres', database)
  ctx.provide('keelAttachmentBytes', attachmentBytes(database))

  const logs = new PostgresLogs(database, {
    leaseMs: leaseSeconds * 1000,
    // The next flush would stop the turn too, but a command that is running must not go on until then.
    onLost: (id, { message }) => ctx.get('agents')?.get(id)?.cancel({ kind: 'hook', reason: message }),
  })
  ctx.provide('keelSharedCheckpoints', sharedCheckpoints(logs))
  // A service provides itself when it is made.
  void new PostgresSessionPersistence(ctx, logs)

  ctx.inject(['storage'], (inner) => {
    const { backend: backends } = inner.storage
    const backend = new PostgresStorageBackend(database, () =>
      backends.names().includes('json') ? backends.get('json') : undefined,
    )
    inner.effect(() => backends.register('postgres', backend), 'storage back end')
    inner.provide(storageBackendServiceKey('postgres'), backend)
  })
}
