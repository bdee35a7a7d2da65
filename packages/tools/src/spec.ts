import type { JsonValue } from '@dsh-keel/dsh-common'

interface Annotations {
  description?: string
  title?: string
  /** Shown to the model, and never filled in. */
  default?: unknown
  examples?: unknown
}

interface ScalarSpec<Type extends string, Value> extends Annotations {
  type: Type
  enum?: readonly Value[]
  const?: Value
}

/** A value's schema in the notation of `defineTool`. */
export type ValueSpec =
  | ScalarSpec<'string', string>
  | ScalarSpec<'number' | 'integer', number>
  | ScalarSpec<'boolean', boolean>
  | ScalarSpec<'null', null>
  | (Annotations & { type: 'array'; items?: ValueSpec })
  | (Annotations & { type: 'object'; properties?: ParametersSpec; additionalProperties: boolean })
  | (Annotations & { type: 'json' })
  | (Annotations & { oneOf: readonly [ValueSpec, ValueSpec, ...ValueSpec[]] })

/** Named values. Each is optional unless it says `required: true`. */
export interface ParametersSpec {
  [name: string]: ValueSpec & { required?: true }
}

interface Scalars {
  string: string
  number: number
  integer: number
  boolean: boolean
  null: null
}

type Flatten<T> = { [K in keyof T]: T[K] } & {}

type RequiredKeys<P> = { [K in keyof P]: P[K] extends { required: true } ? K : never }[keyof P]

/** The arguments that a {@link ParametersSpec} describes. */
export type InferArgs<P> = Flatten<
  { -readonly [K in RequiredKeys<P>]: InferValue<P[K]> } & {
    -readonly [K in Exclude<keyof P, RequiredKeys<P>>]?: InferValue<P[K]>
  }
>

type InferObject<S> = S extends { properties: infer P }
  ? S extends { additionalProperties: false }
    ? InferArgs<P>
    : InferArgs<P> & Record<string, JsonValue | undefined>
  : Record<string, S extends { additionalProperties: false } ? never : JsonValue>

/** The value that a {@link ValueSpec} describes. */
export type InferValue<S> = ValueSpec extends S
  ? JsonValue
  : S extends { const: infer Constant }
    ? Constant
    : S extends { enum: readonly (infer Member)[] }
      ? Member
      : S extends { oneOf: readonly (infer Branch)[] }
        ? InferValue<Branch>
        : S extends { type: 'array' }
          ? (S extends { items: infer Item } ? InferValue<Item> : JsonValue)[]
          : S extends { type: 'object' }
            ? InferObject<S>
            : S extends { type: infer Type extends keyof Scalars }
              ? Scalars[Type]
              : JsonValue
