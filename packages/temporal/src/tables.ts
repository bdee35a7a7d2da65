// A fleet's tables. Every statement on them is safe to run twice, as one is when a connection is lost.
import type { Database } from '@dsh-keel/dsh-session-persistence-postgres'

/** The most that a source's bundle or a task's diff may hold. The driver reads such a value as one string. */
export const MAX_BLOB_BYTES: number = 200 * 1024 ** 2

const MIGRATIONS = [
  `CREATE TABLE dsh.batches (
     id text PRIMARY KEY,
     round integer NOT NULL DEFAULT 0,
     max_tokens float8 NOT NULL,
     max_cost float8 NOT NULL,
     tokens float8 NOT NULL DEFAULT 0,
     cost float8 NOT NULL DEFAULT 0);

   -- The commit that all tasks of a source start from. A source that workers cannot fetch has a git bundle.
   CREATE TABLE dsh.batch_sources (
     batch text NOT NULL,
     key text NOT NULL,
     commit text NOT NULL,
     subfolder text NOT NULL,
     bundle bytea,
     PRIMARY KEY (batch, key));

   -- A row stays until its result is in the output folder. Only the holder of (round, attempt) may write to it.
   CREATE TABLE dsh.batch_tasks (
     batch text NOT NULL,
     key text NOT NULL,
     task text NOT NULL,
     session text NOT NULL DEFAULT 'session-' || gen_random_uuid(),
     round integer NOT NULL,
     position integer,
     attempt integer NOT NULL DEFAULT 0,
     folder text,
     changes bytea,
     changes_are_final boolean NOT NULL DEFAULT false,
     result text,
     PRIMARY KEY (batch, key),
     UNIQUE (batch, round, position));
   CREATE INDEX ON dsh.batch_tasks (batch) WHERE result IS NOT NULL;
   CREATE INDEX ON dsh.batch_tasks (batch) WHERE attempt > 0 AND position IS NOT NULL`,
]

export function migrate(database: Database): Promise<void> {
  return database.migrate('batches', MIGRATIONS)
}

export interface Account {
  readonly maxTokens: number
  readonly maxCost: number
  readonly tokens: number
  readonly cost: number
}

/** What a batch may spend, and has spent. */
export async function accountOf(database: Database, batch: string): Promise<Account> {
  const statement =
    'SELECT max_tokens AS "maxTokens", max_cost AS "maxCost", tokens, cost FROM dsh.batches WHERE id = $1'
  return (await database.query<Account>(statement, [batch])).rows[0]!
}
