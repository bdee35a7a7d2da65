import { HarnessError } from './errors.ts'
import { didYouMean } from './suggest.ts'

/** Stops the load on a key that the schema lacks. For most rows that is a warning, but a typo must not drop a limit. */
export function rejectUnknownSettings(row: string, config: object, schema: { dict?: object }): void {
  const known = Object.keys(schema.dict ?? {})
  const unknown = Object.keys(config).find((key) => !known.includes(key))
  if (unknown === undefined) return
  const hint = didYouMean(unknown, known) || ` Its settings are: ${known.join(', ')}.`
  throw new HarnessError(`${row} has no setting "${unknown}".${hint}`, 'INVALID_CONFIG')
}
