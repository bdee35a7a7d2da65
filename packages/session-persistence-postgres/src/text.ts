// PostgreSQL's text cannot hold NUL or half of a surrogate pair, and a session can. Events are stored as JSON text,
// which escapes both. This file does the same for the strings that have columns of their own.
import { foldCase } from '@dsh-keel/dsh-session/persistence'

export function toColumn(text: string): string {
  return JSON.stringify(text).slice(1, -1)
}

export function fromColumn(column: string): string {
  return JSON.parse(`"${column}"`)
}

/**
 * Text as the search index holds it. What counts as a letter for pg_trgm depends on the database's locale, so each
 * character outside ASCII is spelt with ASCII letters and digits. That can add a false match, and never loses a true one.
 */
export function toIndexed(text: string): string {
  // oxlint-disable-next-line no-control-regex
  return foldCase(text).replace(/[^\x01-\x7f]/g, (unit) => unit.charCodeAt(0).toString(36))
}

/** A pattern for `LIKE` that matches exactly this text. */
export function literally(text: string): string {
  return text.replace(/[\\%_]/g, '\\$&')
}
