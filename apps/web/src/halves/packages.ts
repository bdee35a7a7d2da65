// Finds the browser halves of the running plugins, and what they need that the page lacks.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, isRecord, type RowStatus } from '@dsh-keel/dsh-common'
import { readManifest, type LoaderService } from '@dsh-keel/dsh-loader'
import { describeGap, MISSING_SERVICES, MODULES, SLOTS } from './offer.ts'

export interface Half {
  /** The name of its package. */
  id: string
  file: string
  /** The ids of its rows, or for a row that has none the name of its module. */
  rows: string[]
}

/** The kernel's number for a plugin that runs. */
const ACTIVE = 2

/** A package has a half if it sets `dsh.client`. It is loaded while any row of that package runs. */
export function findHalves(ctx: Context): Half[] {
  const loader = ctx.get('loader' as never) as LoaderService | undefined
  const halves = new Map<string, Half>()
  for (const { fiber, file, options } of loader?.entries() ?? []) {
    const found = fiber?.state === ACTIVE && file && halfAround(dirname(file))
    if (!found) continue
    halves.set(found.id, { ...found, rows: [...(halves.get(found.id)?.rows ?? []), options.id ?? options.name] })
  }
  return [...halves.values()]
}

function halfAround(dir: string): Omit<Half, 'rows'> | undefined {
  const manifest = readManifest(dir)
  if (!manifest?.name) return dirname(dir) === dir ? undefined : halfAround(dirname(dir))
  const client: unknown = Reflect.get(manifest.dsh ?? {}, 'client')
  if (!isRecord(client) || (client.platform ?? 'web') !== 'web') return undefined
  let target = isRecord(manifest.exports) ? manifest.exports['./client'] : undefined
  while (isRecord(target)) target = target.browser ?? target.default ?? target.import ?? target.require
  return { id: manifest.name, file: join(dir, typeof target === 'string' ? target : 'client.js') }
}

/** Changes whenever the file does. */
export function revisionOf({ file }: Half): string {
  return String(statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0)
}

const known = new Map<string, { revision: string; gaps: string[] }>()

/** Read from the half's text, so that `dsh doctor` can tell without a browser. The page reports what this misses. */
function gapsOf(half: Half, others: readonly Half[]): string[] {
  const { file } = half
  if (!existsSync(file)) return [`Its browser half ${file} does not exist. Build the package first.`]
  const revision = revisionOf(half)
  if (known.get(file)?.revision === revision) return known.get(file)!.gaps

  const source = readFileSync(file, 'latin1')
  const find = (pattern: RegExp): string[] => [...new Set([...source.matchAll(pattern)].map((match) => match[1]!))]
  // A half may declare slots of its own, as in `children: { 'settings.mine': { kind: 'list' } }`.
  const slots: string[] = [...SLOTS, ...find(/["']([\w.-]{1,80})["']:\s*\{\s*kind:/g)]
  const modules: string[] = [...MODULES, ...others.flatMap(({ id }) => [id, `${id}/client`])]
  const injected = find(/\binject\s*[=:(]\s*\[([^\]]{0,400})\]/g).flatMap((list) => list.match(/[\w.]+/g) ?? [])
  const gaps = [
    ...find(/\bslots\.(?:inject\(|register\(\s*\{\s*name:)\s*["']([\w.-]{1,80})["']/g)
      .filter((name) => !slots.includes(name))
      .map((name) => describeGap('slot', name)),
    ...find(/\brequire\(["'](@deepseek-ai\/[\w./-]{1,80})["']\)/g)
      .filter((name) => !modules.includes(name))
      .map((name) => describeGap('module', name)),
    ...MISSING_SERVICES.filter((name) => injected.includes(name)).map((name) => describeGap('service', name)),
  ]
  known.set(file, { revision, gaps })
  return gaps
}

/** The rows, with those whose browser half cannot do all its work marked `partial`. */
export function withGapsOfHalves(ctx: Context, rows: readonly RowStatus[]): RowStatus[] {
  const halves = findHalves(ctx)
  const mark = (row: RowStatus): RowStatus => {
    if (row.children) return { ...row, children: row.children.map(mark) }
    const half = halves.find((each) => each.rows[0] === (row.id ?? row.name))
    let gaps: string[]
    try {
      gaps = half ? gapsOf(half, halves) : []
    } catch (error) {
      gaps = [`Its browser half cannot be read: ${errorMessage(error)}`]
    }
    return gaps.length > 0 ? { ...row, state: 'partial', error: [row.error ?? [], gaps].flat().join('\n') } : row
  }
  return rows.map(mark)
}
