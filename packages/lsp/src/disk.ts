// Most servers rely on their client to say which files have changed, and a command can change any of them.
import { existsSync, readdirSync, statSync, type Dirent } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as yieldToOthers } from 'node:timers/promises'

/** The protocol's kinds of change. */
export const CREATED = 1
const CHANGED = 2
const DELETED = 3

const MAX_ENTRIES = 50_000
const ENTRIES_PER_TURN = 500
const SETTINGS = /^(?:[tj]sconfig.*\.json|package\.json|pyrightconfig\.json|pyproject\.toml|go\.(?:mod|work))$/
const SKIPPED_FOLDERS = /^(?:\..*|__pycache__|target)$/

export interface DiskState {
  /** The size and time of each source file, by its path. */
  readonly sources: ReadonlyMap<string, string>
  /** Changes when the project's settings or installed packages do, which calls for a new server. */
  readonly setup: string
}

/** Looks at the workspace, nearest folders first, without following links. */
export async function readDisk(root: string, isSource: (name: string) => boolean): Promise<DiskState> {
  const sources = new Map<string, string>()
  const setup: string[] = []
  const folders = [root]
  let seen = 0
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      if (++seen > MAX_ENTRIES) return { sources, setup: setup.join() }
      if (seen % ENTRIES_PER_TURN === 0) await yieldToOthers()
      const path = join(folder, entry.name)
      if (entry.isDirectory()) {
        const packages = packageFoldersIn(path, entry.name)
        if (packages) setup.push(...packages.map(stampOf))
        else if (!SKIPPED_FOLDERS.test(entry.name)) folders.push(path)
      } else if (SETTINGS.test(entry.name)) setup.push(stampOf(path))
      else if (isSource(entry.name)) sources.set(path, stampOf(path))
    }
  }
  return { sources, setup: setup.join() }
}

export function changesBetween(
  { sources: before }: DiskState,
  { sources: now }: DiskState,
): { path: string; type: number }[] {
  const changed = [...now].filter(([path, stamp]) => before.get(path) !== stamp)
  return [
    ...changed.map(([path]) => ({ path, type: before.has(path) ? CHANGED : CREATED })),
    ...[...before.keys()].filter((path) => !now.has(path)).map((path) => ({ path, type: DELETED })),
  ]
}

/** Where packages are installed, if this is `node_modules` or a Python environment. */
function packageFoldersIn(path: string, name: string): string[] | undefined {
  if (name === 'node_modules') return [path, join(path, '@types')]
  if (!name.includes('env') || !existsSync(join(path, 'pyvenv.cfg'))) return undefined
  return entriesOf(join(path, 'lib')).map((python) => join(path, 'lib', python.name, 'site-packages'))
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch {
    return []
  }
}

function stampOf(path: string): string {
  try {
    const { size, ctimeMs } = statSync(path)
    return `${size} ${ctimeMs}`
  } catch {
    return ''
  }
}
