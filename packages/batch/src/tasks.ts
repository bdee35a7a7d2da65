// Reads a file of tasks, and names every row that is wrong.
import { createHash } from 'node:crypto'
import { readFileSync, realpathSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { readNumber, type NumberKind } from '@dsh-keel/dsh-command-line'
import {
  clip,
  count,
  decodeText,
  didYouMean,
  errorMessage,
  HarnessError,
  usageError,
  type Places,
} from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import { statOf } from '@dsh-keel/dsh-loader'
import { rowsOf } from './table.ts'

/** What a task's checkout is made from. */
export interface Source {
  /** A `folder` is taken as it is. The other two are git repositories, taken at `ref`. */
  readonly kind: 'folder' | 'local' | 'remote'
  readonly location: string
  readonly ref?: string
}

export interface TaskLimits {
  maxSteps?: number
  maxTokens?: number
  maxCost?: number
  timeoutMs?: number
}

export interface Task {
  readonly id: string
  readonly line: number
  readonly task: string
  readonly source: Source
  readonly model?: string
  /** Absolute paths. */
  readonly patches: readonly string[]
  readonly limits: TaskLimits
  readonly check?: string
  /** A hash of the row, which tells whether a stored result is still that of this task. */
  readonly rowHash: string
}

export interface RowProblem {
  readonly line: number
  readonly message: string
}

export const MAX_TASKS = 1_000_000
const MAX_FILE_BYTES = 256 * 1024 ** 2
const MAX_ID_CHARS = 200
const MAX_NAMED_PROBLEMS = 20

const LIMITS: Record<string, [keyof TaskLimits, NumberKind]> = {
  maxSteps: ['maxSteps', 'count'],
  maxTokens: ['maxTokens', 'count'],
  maxCost: ['maxCost', 'dollars'],
  timeout: ['timeoutMs', 'duration'],
}
const FIELDS = ['id', 'task', 'cwd', 'repo', 'ref', 'model', 'patch', 'check', ...Object.keys(LIMITS)]
/** `max_steps` and `Max steps` both mean `maxSteps`. */
const plainName = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '')
const FIELD_BY_PLAIN_NAME = new Map(FIELDS.map((field) => [plainName(field), field]))

/** @throws HarnessError `BAD_TASKS`, which lists the mistakes by line. */
export async function readTasks(
  file: string,
  places: Pick<Places, 'cwd' | 'userHome'>,
  warn: (message: string) => void,
): Promise<Task[]> {
  const path = resolve(places.cwd, file)
  const stats = statOf(path)
  if (!stats?.isFile()) throw usageError(`There is no file ${file}.`)
  if (stats.size > MAX_FILE_BYTES) throw usageError(`${file} is larger than 256 MiB. Split it into several batches.`)
  if (/\.(?:xlsx?|ods|numbers)$/i.test(file)) throw usageError(`${file} is a workbook. Save the sheet as CSV.`)
  const rows = await rowsOf(decodeText(readFileSync(path), file), file)
  if (rows.length === 0) throw usageError(`${file} has no tasks.`)
  if (rows.length > MAX_TASKS)
    throw usageError(`${file} has more than ${MAX_TASKS} tasks. Split it into several batches.`)

  const locate = (given: string): string => resolve(dirname(path), expandTilde(given, places.userHome))
  const tasks: Task[] = []
  const problems: RowProblem[] = []
  const ignored = new Set<string>()
  const linesById = new Map<string, number>()
  for (const row of rows) {
    try {
      if ('problem' in row) throw usageError(row.problem)
      const task = taskOf(namedFields(row.fields, ignored), row.line, locate, places.cwd)
      // Ids become the names of files, and some file systems ignore case.
      const earlier = linesById.get(task.id.toLowerCase())
      if (earlier) throw usageError(`The id "${task.id}" is already used on line ${earlier}.`)
      linesById.set(task.id.toLowerCase(), row.line)
      tasks.push(task)
    } catch (error) {
      problems.push({ line: row.line, message: errorMessage(error) })
    }
  }
  refuseProblems(file, problems)
  if (ignored.size > 0) {
    warn(
      `${file} has fields that mean nothing to a task: ${clip([...ignored].join(', '), 200)}. The fields are ${FIELDS.join(', ')}.`,
    )
  }
  return tasks
}

/** Throws if there are any. A mistake that many rows share is named once. */
export function refuseProblems(file: string, problems: readonly RowProblem[]): void {
  if (problems.length === 0) return
  const found = new Map<string, { line: number; others: number }>()
  for (const { line, message } of problems.toSorted((a, b) => a.line - b.line)) {
    const first = found.get(message)
    if (first) first.others++
    else found.set(message, { line, others: 0 })
  }
  const lines = [...found].slice(0, MAX_NAMED_PROBLEMS).map(([message, { line, others }]) => {
    return `${file}:${line}${others ? ` (and ${count(others, 'more row')})` : ''}: ${clip(message, 600)}`
  })
  if (found.size > lines.length) lines.push(`There are ${found.size - lines.length} more.`)
  throw new HarnessError(['Nothing was started, because of these rows:', ...lines].join('\n  '), 'BAD_TASKS')
}

/** The fields that have a value, under their own names. The user's own are added to `ignored`, unless they start with `_`. */
function namedFields(given: readonly [string, unknown][], ignored: Set<string>): Map<string, unknown> {
  const fields = new Map<string, unknown>()
  for (const [name, value] of given) {
    if (name.startsWith('_') || ignored.has(name) || value === null || value === undefined) continue
    if (typeof value === 'string' && !value.trim()) continue
    const field = FIELD_BY_PLAIN_NAME.get(plainName(name))
    if (!field) {
      // A misspelt "check" would let every task pass.
      const hint = didYouMean(name, FIELDS)
      if (hint) throw usageError(`"${name}" is not a field of a task.${hint} If it is your own, start its name with _.`)
      ignored.add(name)
      continue
    }
    if (fields.has(field)) throw usageError(`"${field}" is given twice.`)
    fields.set(field, value)
  }
  return fields
}

function taskOf(fields: Map<string, unknown>, line: number, locate: (path: string) => string, here: string): Task {
  function textOf(field: string, value = fields.get(field)): string | undefined {
    if (value === undefined) return undefined
    const isExact = typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER
    if (typeof value !== 'string' && !isExact) throw usageError(`"${field}" must be text, in quotes.`)
    if (String(value).includes('\0')) throw usageError(`"${field}" holds a NUL character.`)
    return String(value).trim()
  }
  const [id, task, cwd, repo, ref, model, check] = ['id', 'task', 'cwd', 'repo', 'ref', 'model', 'check'].map((field) =>
    textOf(field),
  )
  if (!id || !task) throw usageError(`The row has no "${id ? 'task' : 'id'}".`)
  if (id.length > MAX_ID_CHARS || id.includes('\n'))
    throw usageError(`An id is one line of at most ${MAX_ID_CHARS} characters.`)

  const patches = [fields.get('patch') ?? []].flat().map((patch) => locate(textOf('patch', patch)!))
  const missing = patches.find((patch) => !statOf(patch)?.isFile())
  if (missing) throw usageError(`There is no patch file ${missing}.`)

  const limits: TaskLimits = {}
  for (const [field, [key, kind]] of Object.entries(LIMITS)) {
    const text = textOf(field)
    if (text) limits[key] = readNumber(kind, plainNumber(text, kind), `"${field}"`)
  }
  const row = { task, source: sourceOf({ cwd, repo, ref }, locate, here), model, patches, limits, check }
  return { id, line, ...row, rowHash: hashOf(row) }
}

/** Undoes the formats of spreadsheets, where they can mean only one thing. */
function plainNumber(text: string, kind: NumberKind): string {
  if (/^[\d.]+e[+-]?\d+$/i.test(text)) return String(Number(text))
  // A count is whole, so its separators can only group thousands.
  if (kind === 'count' && /^[1-9]\d{0,2}(?:[.,'\s]\d{3})+$/.test(text)) return text.replace(/\D/g, '')
  return text.replace(/^(\$?\d+),(\d\d?)$/, '$1.$2')
}

function sourceOf(
  { cwd, repo, ref }: Record<string, string | undefined>,
  locate: (path: string) => string,
  here: string,
): Source {
  if (cwd && repo) throw usageError('Give "cwd" or "repo", not both.')
  if (ref && !repo) throw usageError('"ref" needs "repo". For the repository in a folder, give the folder as "repo".')
  if (ref?.startsWith('-') || /[\s:*]/.test(ref ?? ''))
    throw usageError(`"${ref}" cannot be a branch, a tag or a commit.`)
  // As for git, a colon before the first slash means a URL or host:path.
  if (repo && /^[^/-][^/]*:/.test(repo)) return { kind: 'remote', location: repo, ref }
  const path = repo ?? cwd
  const folder = path ? locate(path) : here
  if (!statOf(folder)?.isDirectory()) throw usageError(`There is no folder ${folder}.`)
  return { kind: repo ? 'local' : 'folder', location: realpathSync(folder), ref }
}

export function hashOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 12)
}

/** A name for the task's files: its id, if that is safe as one. */
export function fileNameOf(id: string): string {
  const safe = id
    .replace(/^\.|[^\p{L}\p{N}._-]/gu, '_')
    .slice(0, 60)
    .toWellFormed()
  return safe === id ? id : `${safe}-${hashOf(id)}`
}
