import { HarnessError } from '@dsh-keel/dsh-common'
import { UNIT_NAME_RE, type KvUnitDescriptor } from './index.ts'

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

export interface DomainTableSpec<Key extends string = string, Value = unknown> {
  valueSchema: ValueSchema<Value>
  /** Never set. It carries the type of the keys, which may be a branded string. */
  keyType?: Key
}

export interface DomainSpec {
  name: string
  /** A file of another version is refused. There is no migration. */
  version: number
  tables: Record<string, DomainTableSpec>
  global?: { schema: ValueSchema; initial: unknown }
}

export type TableKeyOf<
  Spec extends DomainSpec,
  Name extends keyof Spec['tables'],
> = 'keyType' extends keyof Spec['tables'][Name] ? NonNullable<Spec['tables'][Name]['keyType']> : string

export type TableValueOf<Spec extends DomainSpec, Name extends keyof Spec['tables']> = ReturnType<
  Spec['tables'][Name]['valueSchema']['parse']
>

export function defineDomain<Spec extends DomainSpec>(spec: Spec): Spec {
  const bad = [spec.name, ...Object.keys(spec.tables)].find((name) => !UNIT_NAME_RE.test(name))
  if (bad !== undefined)
    throw new DomainError('invalid-spec', `The domain or table name "${bad}" must match ${UNIT_NAME_RE}.`)
  if (!Number.isInteger(spec.version))
    throw new DomainError('invalid-spec', `Domain "${spec.name}" needs a whole-number version.`)
  return spec
}

export function domainTable<Key extends string = string, Value = unknown>(
  schema: ValueSchema<Value>,
): DomainTableSpec<Key, Value> {
  return { valueSchema: schema }
}

export function descriptorOf({ name, version, tables, global }: DomainSpec): KvUnitDescriptor {
  return { name, version, tables: Object.keys(tables), hasGlobal: global !== undefined }
}
