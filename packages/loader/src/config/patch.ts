import { didYouMean, nearestName } from '@dsh-keel/dsh-common'
import { canonicalName } from '../modules/table.ts'
import type { Origin, Problem } from '../problems.ts'
import { BUILT_IN_MODULES, ID_ALIASES, isUpstreamOnlyRow } from '../upstream.ts'
import type { Document } from './document.ts'
import type { Role } from './manifest.ts'
import { allRows, isKeelOnlyRow, isPolicyRow, originOf, type Layer, type Row, type RowSettings } from './rows.ts'
import { isExpression, isMapping, type Mapping } from './values.ts'

const GROUP_NAMES = ['cordis:group', '@deepseek-ai/cordis-plugin-group']

const isNameList = (value: unknown): boolean => Array.isArray(value) && value.every((name) => typeof name === 'string')

/** The test for each key's value, and how to say what passes. `null` clears any key. */
const SETTINGS: Record<keyof RowSettings, [accepts: (value: unknown) => boolean, expected: string]> = {
  config: [() => true, ''],
  disabled: [(value) => typeof value === 'boolean' || isExpression(value), 'true, false or a !!js expression'],
  inject: [(value) => isNameList(value) || isMapping(value), 'a list of service names'],
  isolate: [isMapping, 'a map from service name to true or a label'],
  intercept: [isMapping, 'a map from service name to its options'],
}
const ROW_KEYS = ['id', 'name', 'group', ...Object.keys(SETTINGS)]

/** Builds the list of rows, layer by layer, and notes every mistake rather than stopping at the first. */
export class RowList {
  readonly rows: Row[] = []
  readonly problems: Problem[] = []
  readonly #roleOf: (name: string, file: string) => Role
  readonly #skips: (row: Row) => boolean

  /**
   * @param roleOf Finds the role of a module that `file` names.
   * @param skips Picks the rows that a safe start leaves out.
   */
  constructor(roleOf: (name: string, file: string) => Role, skips: (row: Row) => boolean = () => false) {
    this.#roleOf = roleOf
    this.#skips = skips
  }

  /** Appends the rows of a flat wiring. */
  addRows(document: Document, layer: Layer): void {
    this.#insert(this.rows, this.#entries(document), document.origin, layer)
  }

  applyPatch(document: Document, layer: Layer): void {
    for (const [index, entry] of this.#entries(document).entries()) {
      const origin = document.origin.at(index)
      if (!isMapping(entry)) this.#report('error', origin, 'A patch entry is a map with `insert` or `id`.')
      else if ('insert' in entry) this.#applyInsert(entry, origin, layer)
      else if (entry.id != null) this.#applyChange(entry, origin, layer)
      else {
        const typo = Object.keys(entry).find((key) => nearestName(key, ['insert', 'id']))
        const hint = typo ? ` Found "${typo}".${didYouMean(typo, ['insert', 'id'])}` : ''
        this.#report('error', origin, `A patch entry needs \`id\` to change a row, or \`insert\` to add rows.${hint}`)
      }
    }
  }

  #entries({ value, origin, blank }: Document): unknown[] {
    if (Array.isArray(value)) return value
    if (blank) this.#report('error', origin, 'The file is empty. Write [] if it is meant to hold nothing.')
    else if (value !== null) this.#report('error', origin, 'The file must be a list: start each entry with "- ".')
    return []
  }

  #applyInsert(entry: Mapping, origin: Origin, layer: Layer): void {
    for (const key of Object.keys(entry).filter((key) => key !== 'insert' && key !== 'id')) {
      this.#report('error', origin.at(key), `"${key}" has no meaning beside \`insert\`. Indent it under its row.`)
    }
    if (entry.id == null) return this.#insert(this.rows, entry.insert, origin.at('insert'), layer)
    const group = this.#target(entry, origin)
    if (group?.children) this.#insert(group.children, entry.insert, origin.at('insert'), layer)
    else if (group) this.#report('error', origin, `Row "${group.id}" is not a group. Remove \`id\` to add a new row.`)
  }

  #applyChange(entry: Mapping, origin: Origin, layer: Layer): void {
    const row = this.#target(entry, origin)
    if (!row) return
    if (entry.name != null && canonicalName(String(entry.name)) !== canonicalName(row.name)) {
      const message = `Row "${row.id}" loads ${row.name}, not ${String(entry.name)}, so this entry cannot apply. To swap its module, disable the row and insert another.`
      return this.#report(isPolicyRow(row) ? 'error' : 'warning', origin.at('name'), message)
    }
    for (const key of this.#assign(row, entry, origin, layer)) row.patched[key] = { layer, origin: origin.at(key) }
  }

  #target(entry: Mapping, origin: Origin): Row | undefined {
    const id = String(entry.id)
    const rows = allRows(this.rows).filter((row) => row.id !== undefined)
    const byId = (wanted: string | undefined): Row | undefined => rows.findLast((row) => row.id === wanted)
    const row = byId(id) ?? byId(ID_ALIASES.get(id))
    if (row) return row

    if (isUpstreamOnlyRow(id)) {
      this.#report('warning', origin, `Keel has no counterpart of upstream's row "${id}", so this entry is skipped.`)
      return undefined
    }
    const aliases = [...ID_ALIASES].filter(([, target]) => byId(target)).map(([alias]) => alias)
    const nearest = nearestName(id, [...rows.map((row) => row.id!), ...aliases])
    const meant = nearest === undefined ? undefined : (byId(nearest) ?? byId(ID_ALIASES.get(nearest)))
    const advice = 'name' in entry ? ' To add a row, put it under `insert`.' : ' `dsh --dump-config` lists the rows.'
    const message = `No row has the id "${id}".${meant ? ` Did you mean "${nearest}"?` : advice}`
    this.#report(meant && isPolicyRow(meant) ? 'error' : 'warning', origin.at('id'), message)
    return undefined
  }

  #insert(into: Row[], entries: unknown, origin: Origin, layer: Layer): void {
    if (!Array.isArray(entries)) return this.#report('error', origin, 'Expected a list of rows, each starting "- ".')
    for (const [index, entry] of entries.entries()) {
      const row = this.#newRow(entry, origin.at(index), layer)
      if (!row) continue
      this.#place(into, row)
      this.#assign(row, entry, row.origin, layer)
    }
  }

  #newRow(entry: unknown, origin: Origin, layer: Layer): Row | undefined {
    const { id, name, group }: Mapping = isMapping(entry) ? entry : {}
    const isGroup = group === true || GROUP_NAMES.includes(name as string)
    if (!isGroup && (typeof name !== 'string' || !name)) {
      const isPatch = isMapping(entry) && 'insert' in entry
      const hint = isPatch ? ' This looks like a patch: pass the file with --patch.' : ''
      this.#report('error', origin, `A row needs \`name\`: the package or file to load.${hint}`)
      return undefined
    }
    const row: Row = {
      id: id == null ? undefined : String(id),
      name: typeof name === 'string' ? name : GROUP_NAMES[0]!,
      role: isGroup ? {} : this.#roleOf(name as string, origin.file),
      layer,
      origin,
      patched: {},
      overlays: [],
    }
    if (isGroup) row.children = []
    else if (BUILT_IN_MODULES.has(row.name)) row.skipped = 'built-in'
    else if (this.#skips(row)) row.skipped = 'safe'
    return row
  }

  #place(into: Row[], row: Row): void {
    // Users of upstream insert some rows that are stock here.
    const module = canonicalName(row.name)
    const sameId = (other: Row): boolean =>
      row.id !== undefined && (other.id === row.id || other.id === ID_ALIASES.get(row.id))
    const isReplaced = (other: Row): boolean =>
      other.layer.kind === 'stock' && (sameId(other) || !!row.role.single) && canonicalName(other.name) === module
    const stock = row.layer.kind === 'stock' ? -1 : into.findIndex(isReplaced)
    if (stock >= 0) {
      if (row.skipped) return
      row.id ??= into[stock]!.id
      keepAdditiveLists(into[stock]!)
      row.overlays.push(...into[stock]!.overlays)
      into[stock] = row
      return
    }
    // A plugin may have chosen the id of a row that upstream lacks, or of a service that runs only when needed, such as
    // `workspace`. Both rows stay, and later patches mean the plugin.
    const isIdFree = (other: Row): boolean =>
      other.skipped === 'safe' || isKeelOnlyRow(other) || (other.layer.kind === 'stock' && !!other.role.onDemand)
    const twin = allRows(this.rows).find((other) => other.id === row.id && !isIdFree(other))
    if (twin && row.id !== undefined && row.skipped !== 'safe') {
      const message = `The id "${row.id}" is already used at ${twin.origin}. Rename one of the rows, or change the first with \`- id: ${row.id}\` outside \`insert\`.`
      this.#report('error', row.origin, message)
    } else into.push(row)
  }

  /** Replaces each given key whole, and returns the keys that it set. */
  #assign(row: Row, entry: Mapping, origin: Origin, layer: Layer): (keyof RowSettings)[] {
    const assigned: (keyof RowSettings)[] = []
    for (const [name, value] of Object.entries(entry)) {
      if (!ROW_KEYS.includes(name)) {
        const hint = didYouMean(name, [...ROW_KEYS, 'insert']) || " A plugin's own settings go under `config`."
        this.#report(isPolicyRow(row) ? 'error' : 'warning', origin.at(name), `A row has no key "${name}".${hint}`)
      }
      if (!Object.hasOwn(SETTINGS, name)) continue
      const key = name as keyof RowSettings
      const [accepts, expected] = SETTINGS[key]
      if (value !== null && !accepts(value)) {
        this.#report('error', origin.at(key), `\`${key}\` must be ${expected}.`)
        continue
      }
      if (key === 'config') keepAdditiveLists(row)
      if (key === 'config' && row.children) this.#insert((row.children = []), value ?? [], origin.at(key), layer)
      else Object.assign(row, { [key]: value })
      assigned.push(key)
    }
    if (canonicalName(row.name) === '@dsh-keel/dsh-headless') dropStartupWiring(row)
    if (row.skipped === 'built-in' && assigned.includes('config')) {
      this.#report('warning', origin.at('config'), `Keel has ${row.name} built in, and does not use this config.`)
    }
    return assigned
  }

  #report(severity: Problem['severity'], origin: Origin, message: string): void {
    this.problems.push({ severity, source: origin.toString(), message })
  }
}

/** Before a row's config is replaced, saves its additive lists, such as deny rules, in an overlay. */
function keepAdditiveLists(row: Row): void {
  const { config, role } = row
  const keys = role.additive?.filter((key) => isExpression(config) || (isMapping(config) && config[key] != null))
  if (!keys?.length) return
  const pick = (source: string): string =>
    `(($) => Object.fromEntries(${JSON.stringify(keys)}.map((key) => [key, $?.[key]])))(eval(${JSON.stringify(source)}))`
  const kept = isExpression(config)
    ? { __jsExpr: pick(config.__jsExpr) }
    : Object.fromEntries(keys.map((key) => [key, (config as Mapping)[key]]))
  row.overlays.push({ config: kept, origin: originOf(row, 'config'), isWeak: true })
}

/** Upstream's runner gets its task from a second row, through a service. Keel's reads the command line itself. */
function dropStartupWiring(row: Row): void {
  if (Array.isArray(row.inject)) row.inject = row.inject.filter((service) => service !== 'headlessStartup')
  if (!isMapping(row.config)) return
  const isWiring = (value: unknown): boolean => isExpression(value) && value.__jsExpr.includes('headlessStartup')
  row.config = Object.fromEntries(Object.entries(row.config).filter(([, value]) => !isWiring(value)))
}
