import { fileURLToPath } from 'node:url'
import { errorMessage, nearestName } from '@dsh-keel/dsh-common'
import { readText } from '../config/document.ts'
import { labelOf, originOf } from '../config/rows.ts'
import { canonicalName, PROVIDERS } from '../modules/table.ts'
import { BootError, displayPath, type Problem } from '../problems.ts'
import { UPSTREAM_ONLY_SERVICES } from '../upstream.ts'
import { sourceOfValue } from './config.ts'
import type { Entry } from './entry.ts'

const STORAGE = '@dsh-keel/dsh-storage'

/** Storage needs three rows, two of them with config, so the advice is a whole patch. */
const STORAGE_ADVICE = `This profile has no storage rows. Add them with a patch:
- insert:
    - { id: storage, name: '@deepseek-ai/dsh-storage' }
    - { id: storage-json, name: '@deepseek-ai/dsh-storage-json', config: { root: !!js dshHomePath('storages') } }
    - { id: storage-domain, name: '@deepseek-ai/dsh-storage-domain', config: { backend: json } }`

export interface Diagnosis extends Problem {
  /** The row only waits for another that is broken. */
  readonly secondary?: boolean
  /** The service that it waits for, if the remedy is the same for every row that does. */
  readonly lacks?: string
}

/** Merges problems that have the same cause, so that the user sees each thing to fix once. */
export function rootCauses(diagnoses: readonly Diagnosis[]): Problem[] {
  const primary = diagnoses.filter(({ secondary }) => !secondary)
  const causes = primary.length > 0 ? primary : diagnoses
  return causes.filter(({ lacks }, index) => !lacks || causes.findIndex((other) => other.lacks === lacks) === index)
}

/** Says why one row is not running, in the user's terms. */
export function diagnose(entry: Entry, entries: readonly Entry[]): Diagnosis[] {
  const source = entry.row.origin.toString()
  const subject = subjectOf(entry)
  switch (entry.state) {
    case 'failed':
      return explainFailure(entry)
    case 'loading':
      return [
        {
          severity: 'error',
          source,
          message: `${subject} never finished loading. Its import or its \`apply\` waits for something; start long work without awaiting it.`,
        },
      ]
    case 'pending':
      return entry.waitingFor.map((service) => explainWait(entry, service, entries))
    default:
      return []
  }
}

function subjectOf({ row }: Entry): string {
  return row.id === undefined ? `Plugin ${row.name}` : `Plugin "${row.id}" (${row.name})`
}

function explainFailure(entry: Entry): Problem[] {
  const { error, row } = entry
  if (error instanceof BootError) return [...error.problems]
  const message = errorMessage(error)
  if (error instanceof Error && error.name === 'ValidationError' && message.startsWith('invalid config:')) {
    return message
      .split('\n  - ')
      .slice(1)
      .map((issue) => {
        const [, reason = issue, path = ''] = /^(?:\$\S* )?(.*?)(?: \(at (.*)\))?$/s.exec(issue) ?? []
        const source = sourceOfValue(row, path ? path.split('.') : [])
        return {
          severity: 'error',
          source,
          message: `Row "${labelOf(row)}" has an invalid ${path ? `"${path}"` : 'config'}: ${reason}.`,
        }
      })
  }
  const service = /^cannot get property "(\w+)" without inject/.exec(message)?.[1]
  const hint = service ? `. Add '${service}' to the plugin's \`inject\` list.` : ''
  const place = throwSite(error)
  const text = `${subjectOf(entry)} failed to load${place ? ` at ${place}` : ''}: ${message}${hint}`
  // A stock plugin that throws is refusing its config, which may have been written far from the row.
  const source = row.layer.kind === 'stock' ? sourceOfValue(row, []) : row.origin.toString()
  return [{ severity: 'error', source, message: text, cause: error }]
}

function explainWait(entry: Entry, service: string, entries: readonly Entry[]): Diagnosis {
  const module = PROVIDERS.get(service)
  const problem = (advice: string): Diagnosis => ({
    severity: 'error',
    lacks: module && service,
    source: injectSite(entry, service),
    message: `${subjectOf(entry)} is PENDING: it waits for the service "${service}". ${advice}`,
  })
  const provider = module && entries.find(({ row }) => canonicalName(row.name) === canonicalName(module))
  if (provider) {
    const row = `Row "${labelOf(provider.row)}" provides it`
    if (provider.disabledBy) return problem(`${row}, but is disabled at ${originOf(provider.disabledBy, 'disabled')}.`)
    if (provider.state === 'active') return problem(`${row}, but out of this row's reach. Check \`isolate\`.`)
    return { ...problem(`${row}, but is ${provider.state}.`), secondary: provider.state !== 'skipped' }
  }
  if (service === 'storageDomain' && !entries.some(({ row }) => canonicalName(row.name).startsWith(STORAGE)))
    return problem(STORAGE_ADVICE)
  if (module) return problem(`Add a row that provides it: { name: '${module}' }.`)
  if (UPSTREAM_ONLY_SERVICES.has(service))
    return problem('Upstream has that service and Keel does not, so this plugin cannot run here.')

  const { props } = entry.fiber!.ctx.reflect
  const services = [...Object.keys(props).filter((name) => props[name]!.type === 'service'), ...PROVIDERS.keys()]
  // Keel's own services have a prefix, which leaves plain names such as `budget` to plugins.
  const prefixed = services.find((name) => name.toLowerCase() === `keel${service.toLowerCase()}`)
  const others = services.filter((name) => name !== service)
  const nearest = prefixed ?? nearestName(service, others)
  if (nearest) return problem(`Did you mean "${nearest}"?`)
  const maybeBroken = entries.some(({ state }) => state === 'failed' || state === 'loading')
  return { ...problem('No running plugin provides it.'), secondary: maybeBroken }
}

/** The line that asks for a service: in the row if it is there, else in the plugin's source. */
function injectSite(entry: Entry, service: string): string {
  const { row } = entry
  if (JSON.stringify(row.inject ?? []).includes(`"${service}"`)) return originOf(row, 'inject').toString()
  const [file] = entry.module?.files() ?? []
  const lines = (file && readText(file)?.split('\n')) || []
  const start = lines.findIndex((line) => /\binject\b/.test(line))
  const line = lines.findIndex(
    (text, index) => index >= start && ["'", '"'].some((quote) => text.includes(quote + service + quote)),
  )
  return start < 0 || line < 0 ? row.origin.toString() : `${displayPath(file!)}:${line + 1}`
}

/** The innermost `file:line` in an error's stack that lies in a plugin rather than in Node or the installation. */
export function throwSite(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined
  for (const [, location, line] of String(error.stack).matchAll(
    /^\s+at (?:.*? \()?((?:file:\/\/)?\/.+?):(\d+):\d+\)?$/gm,
  )) {
    const file = location!.startsWith('file:') ? fileURLToPath(location!) : location!
    if (!/\/dist\/(?:keel|rest|launcher|hooks|vendor\/[^/]+)\.[cm]?js$/.test(file))
      return `${displayPath(file)}:${line}`
  }
  return throwSite(error.cause)
}
