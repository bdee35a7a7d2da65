/** The steps that make the tables. One that has been released is never changed: add another at the end. */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE dsh.receipts (id uuid PRIMARY KEY, written_at timestamptz NOT NULL DEFAULT now());
   CREATE INDEX ON dsh.receipts (written_at);

   -- No column that an append changes is indexed, so the row is updated within its page.
   CREATE TABLE dsh.sessions (
     key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
     id text COLLATE "C" NOT NULL UNIQUE,
     header text NOT NULL,
     cwd text,
     is_subagent boolean NOT NULL,
     parent_id text COLLATE "C",
     title text,
     first_message text,
     next_seq integer NOT NULL DEFAULT 0,
     turn integer NOT NULL DEFAULT 0,
     size_bytes bigint NOT NULL,
     updated_at timestamptz NOT NULL DEFAULT now(),
     is_followed boolean NOT NULL DEFAULT false,
     lease uuid,
     lease_length interval,
     lease_renewed_at timestamptz,
     holder_host text,
     holder_pid integer
   ) WITH (fillfactor = 70);
   CREATE INDEX ON dsh.sessions USING hash (cwd);
   CREATE INDEX ON dsh.sessions USING hash (parent_id);

   -- A row holds the events of one flush, from first_seq up to but not including end_seq, as the lines of a JSONL log.
   CREATE TABLE dsh.events (
     session bigint NOT NULL REFERENCES dsh.sessions ON DELETE CASCADE,
     first_seq integer NOT NULL,
     end_seq integer NOT NULL,
     lines text NOT NULL,
     search_text text COLLATE "C",
     turn integer NOT NULL, -- The latest turn that had started before this row.
     PRIMARY KEY (session, end_seq)
   );
   CREATE EXTENSION IF NOT EXISTS pg_trgm SCHEMA dsh;
   -- The extension may have been installed before, in any schema.
   DO $$ BEGIN EXECUTE format(
     'CREATE INDEX events_search ON dsh.events USING gin (search_text %s.gin_trgm_ops) WHERE search_text IS NOT NULL',
     (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'pg_trgm'));
   END $$;

   CREATE TABLE dsh.attachments (id text PRIMARY KEY, data bytea NOT NULL, saved_at timestamptz NOT NULL DEFAULT now());

   CREATE TABLE dsh.storage_units (name text PRIMARY KEY, version bigint NOT NULL);
   CREATE TABLE dsh.storage_records (
     unit text NOT NULL REFERENCES dsh.storage_units ON DELETE CASCADE,
     hash bytea NOT NULL,
     position bigint GENERATED ALWAYS AS IDENTITY,
     table_name text NOT NULL,
     key text NOT NULL,
     value text NOT NULL,
     PRIMARY KEY (unit, hash)
   );`,

  `CREATE TABLE dsh.checkpoints (
     turn text NOT NULL,
     id text NOT NULL,
     position bigint GENERATED ALWAYS AS IDENTITY,
     session bigint NOT NULL REFERENCES dsh.sessions ON DELETE CASCADE,
     entries text NOT NULL,
     saved_at timestamptz NOT NULL DEFAULT now(),
     PRIMARY KEY (turn, id)
   );
   CREATE INDEX ON dsh.checkpoints (session);
   CREATE INDEX ON dsh.checkpoints (saved_at);
   CREATE TABLE dsh.checkpoint_files (
     turn text NOT NULL,
     checkpoint text NOT NULL,
     blob text NOT NULL,
     content bytea NOT NULL,
     PRIMARY KEY (turn, checkpoint, blob),
     FOREIGN KEY (turn, checkpoint) REFERENCES dsh.checkpoints ON DELETE CASCADE
   );`,
]
