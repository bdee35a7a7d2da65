import type Schema from '@deepseek-ai/schemastery'
import { didYouMean, HarnessError } from '@dsh-keel/dsh-common'

/** Stops the load on a key that the schema lacks. Elsewhere that is a warning, but here a typo would drop a limit. */
export function rejectUnknownSettings(row: string, config: object, schema: Pick<Schema, 'dict'>): void {
  const known = Object.keys(schema.dict ?? {})
  const unknown = Object.keys(config).find((key) => !known.includes(key))
  if (unknown === undefined) return
  const hint = didYouMean(unknown, known) || ` Its settings are: ${known.join(', ')}.`
  throw new HarnessError(`${row} has no setting "${unknown}".${hint}`, 'INVALID_CONFIG')
}
