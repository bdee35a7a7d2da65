import { Service, type Context } from '@deepseek-ai/cordis'
import type Schema from '@deepseek-ai/schemastery'
import {
  deepFreeze,
  didYouMean,
  Dispatcher,
  errorMessage,
  HarnessError,
  isRecord,
  sameJson,
  snapshotJson,
} from '@dsh-keel/dsh-common'
import { rowNamespaces } from './rows.ts'
import { declaredKeys, redactedSchema, redactSecrets } from './secrets.ts'
import { applyOperation, childOf, merge } from './sections.ts'
import type {
  Section,
  SettingsDescriptor,
  SettingsOperation,
  SettingsOptions,
  SettingsSchema,
  SettingsScope,
  SettingsSource,
} from './types.ts'

interface Namespace extends SettingsOptions<unknown> {
  readonly ns: string
  readonly schema: Schema
  readonly isRow: boolean
  readonly watchers: Set<(next: never, previous: never) => unknown>
  user: Section | undefined
  value: unknown
  revision: number
}

export class SettingsConflictError extends HarnessError {
  readonly expected: number
  readonly actual: number

  constructor(ns: string, expected: number, actual: number) {
    super(`The settings of "${ns}" changed after they were read. Read them again, then save.`, 'SETTINGS_CONFLICT')
    this.expected = expected
    this.actual = actual
  }
}

export function settingsNamespace(name: string): string {
  if (/^[a-z][a-z\d-]*$/.test(name)) return name
  throw new TypeError(
    `A settings namespace is a lowercase letter, then such letters, digits or hyphens, not "${name}".`,
  )
}

/** `ctx.settings`: each plugin's saved settings, checked by its schema. A subclass says where they are kept. */
export abstract class SettingsProvider extends Service {
  private readonly namespaces = new Map<string, Namespace>()
  private readonly state: { sections: Section; writes: Promise<unknown> } = { sections: {}, writes: Promise.resolve() }
  private readonly events: Dispatcher

  constructor(ctx: Context) {
    super(ctx, 'settings')
    this.events = new Dispatcher(ctx)
    ctx.effect(() => () => this.state.writes, 'settings writes')
  }

  // Cordis awaits this before it offers the service. A computed method name cannot go into a declaration file.
  static {
    Reflect.set(this.prototype, Service.init, async function (this: SettingsProvider) {
      this.publish(await this.load())
    })
  }

  abstract readonly writable: boolean

  /** Every saved section, by namespace. */
  protected abstract load(): Promise<Section>

  protected abstract persist(ns: string, section: Section): Promise<void>

  /** Runs one write. A store that other processes share takes its lock here, and publishes what they wrote. */
  protected exclusively(write: () => Promise<void>): Promise<void> {
    return write()
  }

  /** The file that a person can edit, if there is one. */
  get documentPath(): string | undefined {
    return undefined
  }

  /** Creates that file if it is missing, and resolves to its path. */
  async prepareDocument(): Promise<string | undefined> {
    return this.documentPath
  }

  /** The namespace ends with the calling plugin. */
  register<T>(ns: string, schema: SettingsSchema<T>, options: SettingsOptions<T> = {}): SettingsScope<T> {
    const { namespaces } = this
    if (namespaces.get(settingsNamespace(ns))?.isRow === false)
      throw new HarnessError(`The settings namespace "${ns}" is already registered.`, 'DUPLICATE_NAMESPACE')
    const entry = this.open(ns, schema, options, false)
    this.ctx.effect(() => {
      namespaces.set(ns, entry)
      return () => void namespaces.delete(ns)
    }, `settings ${ns}`)
    return {
      get: () => entry.value as T,
      watch: (listener) => (entry.watchers.add(listener), () => void entry.watchers.delete(listener)),
      update: (patch) => this.update(ns, patch),
      replace: (section) => this.replace(ns, section),
    }
  }

  get(ns: string): unknown {
    return (this.namespaces.get(ns) ?? this.withRows().get(ns))?.value
  }

  /** Whatever leaves the process must ask for `redactSecrets`. */
  describe({ redactSecrets: redact = false }: { redactSecrets?: boolean } = {}): SettingsDescriptor[] {
    return [...this.withRows().values()].map(({ ns, schema, value, revision, base, user, applies, isRow }) => {
      const shown = (data: unknown): unknown => (redact ? redactSecrets(schema, data).value : data)
      return {
        ns,
        // Plugins also register plain functions as schemas.
        schema: !schema.toJSON ? undefined : redact ? redactedSchema(schema) : schema.toJSON(),
        value: shown(value),
        revision,
        ...(base && { base: shown(base) }),
        ...(user && { user: shown(user) }),
        applies: applies ?? 'live',
        ...(redact && { secrets: redactSecrets(schema, value).secrets }),
        ...(isRow && { row: true }),
      }
    })
  }

  /** Merges `patch` into the saved section, map by map. */
  async update(ns: string, patch: object, expectedRevision?: number): Promise<void> {
    const copy = snapshotJson(patch)
    return this.write(ns, (section) => merge(section, copy), expectedRevision)
  }

  async replace(ns: string, section: object, expectedRevision?: number): Promise<void> {
    const copy = snapshotJson(section)
    return this.write(ns, () => copy, expectedRevision)
  }

  /** For a caller that has seen the section without its secrets, and so cannot replace it whole. */
  async mutate(ns: string, operations: readonly SettingsOperation[], expectedRevision?: number): Promise<void> {
    const copy = snapshotJson(operations)
    return this.write(ns, (section) => copy.reduce(applyOperation, section), expectedRevision)
  }

  /** Takes in the whole stored document. A section that is not valid leaves its namespace's value as it was. */
  protected publish(sections: Section, source: SettingsSource = 'provider'): void {
    const entries = [...this.withRows().values()]
    this.state.sections = deepFreeze(sections)
    for (const entry of entries) {
      try {
        const user = this.savedSection(entry.ns)
        if (!sameJson(user, entry.user)) this.commit(entry, user, resolve(entry, user), source)
      } catch (error) {
        this.ctx.logger.warn('%s', `The edited settings of "${entry.ns}" are not used: ${errorMessage(error)}`)
      }
    }
  }

  private write(ns: string, change: (section: Section) => unknown, expectedRevision?: number): Promise<void> {
    const { state } = this
    const write = async (): Promise<void> => {
      const entry = this.withRows().get(ns)
      if (!entry) {
        const message = `There is no settings namespace "${ns}".${didYouMean(ns, this.namespaces.keys())}`
        throw new HarnessError(message, 'UNKNOWN_NAMESPACE')
      }
      if (!this.writable) throw new HarnessError('The settings are read-only here.', 'SETTINGS_READ_ONLY')
      if (entry.isRow && !this.documentPath) {
        const message = `"${ns}" is the config of a row, which is read before a plugin's store of settings can be. Set it in a patch.`
        throw new HarnessError(message, 'SETTINGS_READ_ONLY')
      }
      if (expectedRevision !== undefined && expectedRevision !== entry.revision)
        throw new SettingsConflictError(ns, expectedRevision, entry.revision)
      const saved = this.savedSection(ns) ?? {}
      const user = deepFreeze(change(saved))
      if (!isRecord(user)) throw new TypeError(`The settings of "${ns}" must be a map.`)
      if (entry.isRow) refuseUnknownKeys(entry, user, saved)
      const value = resolve(entry, user)
      if (sameJson(user, saved)) return
      await this.persist(ns, user)
      state.sections = { ...state.sections, [ns]: user }
      this.commit(entry, user, value, 'update')
    }
    const written = state.writes.then(() => this.exclusively(write))
    state.writes = written.catch(() => {})
    return written
  }

  private commit(entry: Namespace, user: Section | undefined, value: unknown, source: SettingsSource): void {
    const { ns, value: previous } = entry
    const isChanged = !sameJson(value, previous)
    Object.assign(entry, { user, revision: entry.revision + 1 }, isChanged && { value })
    this.events.broadcast('settings/document-updated', ns, entry.revision)
    if (!isChanged) return
    this.events.broadcast('settings/updated', ns, value, previous, source)
    const warn = (error: unknown): void =>
      this.ctx.logger.warn('%s', `A watcher of the settings of "${ns}" failed: ${errorMessage(error)}`)
    for (const watcher of entry.watchers) void (async () => watcher(value as never, previous as never))().catch(warn)
  }

  private open(ns: string, schema: SettingsSchema, options: SettingsOptions<unknown>, isRow: boolean): Namespace {
    const entry = { ...options, ns, schema: schema as Schema, isRow, watchers: new Set<never>(), revision: 0 }
    try {
      const user = this.savedSection(ns)
      return { ...entry, user, value: resolve(entry, user) }
    } catch (cause) {
      const place = this.documentPath ? ` Their section is in ${this.documentPath}.` : ''
      const message = `The settings of "${ns}" are not valid: ${errorMessage(cause)}.${place}`
      throw new HarnessError(message, 'INVALID_SETTINGS', { cause })
    }
  }

  private savedSection(ns: string): Section | undefined {
    const section = childOf(this.state.sections, ns) ?? undefined
    if (section === undefined || isRecord(section)) return section
    throw new TypeError(`"${ns}" must be a map of settings`)
  }

  /** Adds the rows that have started since the last look. */
  private withRows(): Map<string, Namespace> {
    const { namespaces } = this
    for (const [ns, schema, options] of rowNamespaces(this.ctx)) {
      try {
        if (!namespaces.has(ns)) namespaces.set(ns, this.open(ns, schema, options, true))
      } catch {
        // The row runs on a config that only the loader can work out, such as one with a `!!js` in the saved section.
      }
    }
    return namespaces
  }
}

function resolve({ schema, base, validate }: Pick<Namespace, 'schema' | 'base' | 'validate'>, user?: Section): unknown {
  // A schema may change its input, and the result is frozen, so neither may share anything with the plugin's base.
  const value = deepFreeze(schema(copyOf(merge(base ?? {}, user))))
  validate?.(value)
  return value
}

function copyOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copyOf)
  if (!isRecord(value) || Object.getPrototypeOf(value) !== Object.prototype) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOf(item)]))
}

/** The next start would warn of such a key, or stop at it. */
function refuseUnknownKeys({ ns, schema }: Namespace, user: Section, saved: Section): void {
  const known = declaredKeys([schema])
  const unknown = Object.keys(user).find((key) => !known.includes(key) && !Object.hasOwn(saved, key))
  if (unknown !== undefined && known.length > 0)
    throw new HarnessError(`"${ns}" has no setting "${unknown}".${didYouMean(unknown, known)}`, 'INVALID_SETTINGS')
}
