import { Service, type Context } from '@deepseek-ai/cordis'
import { HarnessError } from '@dsh-keel/dsh-common'
import type { InvocationKind } from './protocol.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    typert: TypertRegistry
  }
}

/** What is used here of a zod schema. */
export interface WireSchema {
  parse(value: unknown): unknown
  toJSONSchema?(options?: object): object
}

export type Codec = { mode: 'strict'; typeSymbol: string; schema: WireSchema } | { mode: 'src-json' }

export interface InvocationParameter {
  name: string
  /** Its key in the `args` that the page posts. */
  wire: string
  /** With `lookup`, the page sends an id and the method gets the live object. */
  source: 'json' | 'lookup'
  lookup?: string
  codec: Codec
}

export interface Invocation {
  id: string
  service: string
  namespace: string
  method: string
  /** The service's own name for the method, if it differs. */
  implementation?: string
  invocation: InvocationKind
  parameters: readonly InvocationParameter[]
  /** Set if the method takes an abort signal last. */
  cancellation?: { parameter: string }
  result: Codec
}

export interface Contribution {
  package: string
  face: string
  schemas?: readonly { name: string; schema: WireSchema }[]
  model?: unknown
  invocations?: readonly Invocation[]
}

export interface PackageRecord extends Pick<Contribution, 'package' | 'face' | 'model'> {
  key: string
}

export interface SchemaRecord extends Omit<PackageRecord, 'model'> {
  name: string
  schema: WireSchema
}

type Filter = Partial<Pick<Contribution, 'package' | 'face'>>

export const typertKey = (name: string, schema: string): string => `${name}#${schema}`
export const typertPackageKey = (name: string, face: string): string => `${name}#${face}`
export const typertEndpoint = ({ namespace, method }: Pick<Invocation, 'namespace' | 'method'>): string =>
  `${namespace}/${method}`

/** `ctx.typert`: the schemas and remote methods that plugins declare. */
export class TypertRegistry extends Service {
  private readonly contributions = new Set<Contribution>()

  /** The declared methods of this host, by `NAMESPACE/METHOD`. */
  readonly local: { get(endpoint: string): Invocation | undefined; list(): Invocation[] } = {
    get: (endpoint) => this.local.list().find((invocation) => typertEndpoint(invocation) === endpoint),
    list: () => [...this.contributions].flatMap(({ invocations = [] }) => invocations),
  }

  constructor(ctx: Context) {
    super(ctx, 'typert')
  }

  /** It ends with the calling plugin. */
  register(contribution: Contribution): () => void {
    const { contributions } = this
    const endpoint = contribution.invocations?.map(typertEndpoint).find(this.local.get)
    const taken = this.getPackage(contribution.package, contribution.face)?.key ?? endpoint
    if (taken) throw new HarnessError(`typert already has "${taken}".`, 'DUPLICATE_REMOTE')
    return this.ctx.effect(() => {
      contributions.add(contribution)
      return () => void contributions.delete(contribution)
    }, `typert ${contribution.package}`)
  }

  /** @param key `PACKAGE#SCHEMA` */
  get(key: string): SchemaRecord | undefined {
    return this.list().find((record) => record.key === key)
  }

  resolve(key: string): SchemaRecord {
    const record = this.get(key)
    if (record) return record
    throw new HarnessError(`typert has no schema "${key}". A key is PACKAGE#SCHEMA.`, 'UNKNOWN_SCHEMA')
  }

  list(filter?: Filter): SchemaRecord[] {
    return this.matching(filter).flatMap(({ package: owner, face, schemas = [] }) =>
      schemas.map((schema) => ({ ...schema, package: owner, face, key: typertKey(owner, schema.name) })),
    )
  }

  getPackage(name: string, face = 'host'): PackageRecord | undefined {
    return this.listPackages({ package: name, face })[0]
  }

  listPackages(filter?: Filter): PackageRecord[] {
    return this.matching(filter).map(({ package: name, face, model }) => ({
      package: name,
      face,
      key: typertPackageKey(name, face),
      model,
    }))
  }

  toJSONSchema(key: string, options?: object): object {
    const { schema } = this.resolve(key)
    if (schema.toJSONSchema) return schema.toJSONSchema(options)
    throw new HarnessError(
      `The schema "${key}" cannot become JSON Schema. Make it with zod 4.2 or later.`,
      'UNKNOWN_SCHEMA',
    )
  }

  private matching({ package: name, face }: Filter = {}): Contribution[] {
    return [...this.contributions].filter(
      (one) => one.package === (name ?? one.package) && one.face === (face ?? one.face),
    )
  }
}

export default TypertRegistry
