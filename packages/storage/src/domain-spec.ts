import { HarnessError } from '@dsh-keel/dsh-common'

/** Codes: `already-open`, `invalid-record`, `invalid-spec`, `missing-key`, `closed`. */
export class DomainError extends HarnessError {
  override name = 'DomainError'

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, code, options)
  }
}

/** A zod schema, or anything else with its `parse`. It checks what is loaded, and not what is written. */
export interface ValueSchema<Value = unknown> {
  parse(value: unknown): Value
}

export interface DomainSpec {
  name: string
  /** A file of another version is refused. There is no migration. */
  version: number
  tables: Record<string, { valueSchema: ValueSchema }>
  global?: { schema: ValueSchema; initial: unknown }
}

const NAME = /^[a-z][a-z0-9_]*$/

export function defineDomain<Spec extends DomainSpec>(spec: Spec): Spec {
  const bad = [spec.name, ...Object.keys(spec.tables)].find((name) => !NAME.test(name))
  if (bad !== undefined) throw new DomainError('invalid-spec', `The domain or table name "${bad}" must match ${NAME}.`)
  if (!Number.isInteger(spec.version))
    throw new DomainError('invalid-spec', `Domain "${spec.name}" needs a whole-number version.`)
  return spec
}

export function domainTable<Value>(schema: ValueSchema<Value>): { valueSchema: ValueSchema<Value> } {
  return { valueSchema: schema }
}
