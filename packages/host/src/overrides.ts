import { providerNamed } from '@dsh-keel/dsh-agent'
import { resolve } from 'node:path'
import { hostFlags, namesOf, readNumber, type HostFlags as Flags } from '@dsh-keel/dsh-command-line'
import { didYouMean, isRecord, usageError, type Places } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import { BUILT_IN_PROVIDERS } from '@dsh-keel/dsh-llm-openai'
import { allRows, findRow, type Row } from '@dsh-keel/dsh-loader'
import { isSandboxMode, SANDBOX_MODES } from '@dsh-keel/dsh-sandbox'

/** What overrides are made from. A `HostBuilder` is one. */
interface Inputs {
  readonly flags: Flags
  readonly places: Places
  makeRows(entries: readonly object[], label: string): Row[]
}

/** Keys that a flag or variable merges over one row's config, above settings and patches. */
export interface Override {
  /** The flag or variable, for messages. */
  readonly source: string
  readonly id: string
  readonly config: Readonly<Record<string, unknown>>
  /** What to do if the tree has no such row. By default it is an error. */
  readonly ifAbsent?: 'add' | 'ignore'
  /** Its lists replace even those that would add up. */
  readonly replacesLists?: boolean
}

/** A flat wiring need not give ids, so these rows are also found by module. */
const MODULES: Readonly<Record<string, string>> = {
  permission: '@deepseek-ai/dsh-permission-presets',
  budget: '@dsh-keel/dsh-budget',
  'llm-openai': '@dsh-keel/dsh-llm-openai',
}

/** The permission preset named by the flag or, failing that, the variable. */
export function permissionOf({ flags, places }: Inputs): string | undefined {
  return flags.permission ?? (places.env.DSH_PERMISSION_MODE || undefined)
}

export function overridesOf(inputs: Inputs, rows: readonly Row[]): Override[] {
  return [
    ...modelOverrides(inputs.flags, rows),
    ...permissionOverrides(inputs, rows),
    ...declaredOverrides(inputs),
    ...safeOverrides(inputs),
  ]
}

/** Returns the rows with any that an override had to add. */
export function applyOverrides(inputs: Inputs, rows: readonly Row[], overrides: readonly Override[]): Row[] {
  const result = [...rows]
  for (const { source, id, config, ifAbsent, replacesLists } of overrides) {
    if (ifAbsent === 'add') result.push(...missingRow(inputs, result, id, source))
    const row = stockRow(result, id)
    if (row && row.disabled !== true) {
      // The saved model's reasoning effort would be refused by another provider.
      if (id === 'agent-default-model' && config.provider) row.overlays.length = 0
      row.overlays.push({ config, origin: source, replacesLists })
    } else if (ifAbsent !== 'ignore') {
      throw usageError(`${source} sets the row "${id}", which ${row ? 'is disabled' : 'this tree does not have'}.`)
    }
  }
  return result
}

/** The stock row of this id, unless `rows` has it already. */
export function missingRow(inputs: Inputs, rows: readonly Row[], id: string, source: string): Row[] {
  return stockRow(rows, id) ? [] : inputs.makeRows([{ id, name: moduleOf(id) }], source)
}

function moduleOf(id: string): string {
  return id.includes('/') ? id : (MODULES[id] ?? `@deepseek-ai/dsh-${id}`)
}

function stockRow(rows: readonly Row[], id: string): Row | undefined {
  return findRow(rows, id, moduleOf(id))
}

function safeOverrides({ flags }: Inputs): Override[] {
  return flags.safe ? [{ source: '--safe', id: 'project', config: { safe: true }, ifAbsent: 'ignore' }] : []
}

function modelOverrides({ model: name, baseUrl: baseURL }: Flags, rows: readonly Row[]): Override[] {
  if (name === undefined && baseURL === undefined) return []
  if (name?.endsWith('/') || name?.startsWith('/')) throw usageError(`--model takes provider/id or id, not "${name}".`)
  const [, prefix, id = 'auto'] = (name && /^(?:([^/]+)\/)?(.+)$/s.exec(name)) || []
  const choose = (provider: string | undefined, model: string): Override => ({
    source: name ? '--model' : '--base-url',
    id: 'agent-default-model',
    config: { provider, model, preferSessionModel: false, pinned: true, ...(baseURL && { server: shownUrl(baseURL) }) },
    ifAbsent: 'add',
  })
  // What `deepseek` means depends on the providers that load, so `agent-default-model` decides that, as /model does.
  if (baseURL === undefined) return [choose(prefix, id)]
  if (!/^https?:\/\//i.test(baseURL) || !URL.canParse(baseURL)) {
    throw usageError(`--base-url needs an http or https URL, such as http://127.0.0.1:11434/v1, not "${baseURL}".`)
  }

  const source = '--base-url'
  const named = prefix && providerNamed(prefix, openAiProviders(rows))
  const ownRow = named && allRows(rows).find((row) => row.role.providers?.includes(named))
  if (ownRow) {
    // The top level of a row's config belongs to its first provider.
    const config = ownRow.role.providers?.[0] === named ? { baseURL } : { providers: { [named]: { baseURL } } }
    return [choose(named, id), { source, id: ownRow.id ?? ownRow.name, config }]
  }
  // Local servers name their models as Hugging Face does, such as `Qwen/Qwen3-8B`.
  const [provider, model] = named && openAiProviders(rows).includes(named) ? [named, id] : ['openai', name ?? id]
  return [choose(provider, model), { source, id: 'llm-openai', config: { providers: { [provider]: { baseURL } } } }]
}

/** A URL without its password and query, and safe between single quotes. */
function shownUrl(url: string): string {
  const { origin, pathname } = new URL(url)
  return (origin + pathname).replace(/\/$/, '').replaceAll("'", '%27')
}

function openAiProviders(rows: readonly Row[]): string[] {
  const row = stockRow(rows, 'llm-openai')
  const added = [row, ...(row?.overlays ?? [])].flatMap((layer) =>
    isRecord(layer?.config) ? Object.keys(layer.config.providers ?? {}) : [],
  )
  return [...BUILT_IN_PROVIDERS, ...added]
}

function permissionOverrides(inputs: Inputs, rows: readonly Row[]): Override[] {
  const { flags } = inputs
  const overrides: Override[] = []
  const preset = permissionOf(inputs)
  if (preset === undefined) return overrides

  const source = flags.permission ? '--permission' : 'DSH_PERMISSION_MODE'
  const isMode = isSandboxMode(preset)
  // Patches and plugins add presets, so the row that holds them checks the name if it is there.
  if (!isMode && preset !== 'auto' && !stockRow(rows, 'permission')) {
    const names = [...SANDBOX_MODES, 'auto']
    throw usageError(`${source} takes ${names.join(', ')}, not "${preset}".${didYouMean(preset, names)}`)
  }
  // The variable is set for a whole shell, and must not break a wiring that has nothing to confine.
  const ifAbsent = flags.permission ? undefined : 'ignore'
  if (isMode) overrides.push({ source, id: 'sandbox-policy', config: { mode: preset }, ifAbsent })
  overrides.push({
    source,
    id: 'permission',
    config: { defaultPreset: preset },
    ifAbsent: isMode ? 'ignore' : ifAbsent,
  })
  return overrides
}

/** The flags, and their variables, that name in the flag table which key of which row they set. */
function declaredOverrides({ flags, places }: Inputs): Override[] {
  return hostFlags().flatMap(([name, flag]): Override[] => {
    const { sets, variable = '', number } = flag
    const text = places.env[variable] || undefined
    const given = flags[name] ?? (text && number ? readNumber(number, text, variable) : text)
    if (!sets || given === undefined || given === false) return []
    const convert = (value: unknown): unknown =>
      sets.isPath ? resolve(places.cwd, expandTilde(String(value), places.userHome)) : value
    const config = { [sets.key]: sets.to ?? (Array.isArray(given) ? given.map(convert) : convert(given)) }
    // A variable is set for a whole shell, and must not break a wiring that lacks the row.
    if (flags[name] === undefined) return [{ source: variable, id: sets.row, config, ifAbsent: 'ignore' }]
    return [{ source: namesOf(name, flag)[0]!, id: sets.row, config, ifAbsent: sets.addsRow ? 'add' : undefined }]
  })
}
