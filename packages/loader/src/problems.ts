import { relative } from 'node:path'
import { HarnessError, isInside } from '@dsh-keel/dsh-common'

/** Something wrong with the configuration or a plugin. An error stops the boot; a warning does not. */
export interface Problem {
  readonly severity: 'error' | 'warning'
  /** Where it was written, as `file:line`. */
  readonly source?: string
  readonly message: string
  /** The key of the row that is not running because of it. */
  readonly row?: string
  /** Whether a safe start would leave out its cause. */
  readonly avoidable?: boolean
  /** What was thrown, for a stack trace. */
  readonly cause?: unknown
}

export function isError(problem: Problem): boolean {
  return problem.severity === 'error'
}

export function describeProblem({ source, message }: Problem): string {
  return source ? `${source}: ${message}` : message
}

/** Carries every problem that stopped a boot. */
export class BootError extends HarnessError {
  readonly problems: readonly Problem[]

  constructor(problems: readonly Problem[]) {
    super(problems.map(describeProblem).join('\n'), 'BOOT_FAILED')
    this.problems = problems
  }
}

export function fail(source: Origin | string | undefined, message: string, cause?: unknown): never {
  throw new BootError([{ severity: 'error', source: source?.toString(), message, cause }])
}

/** A path as the user would type it. */
export function displayPath(path: string): string {
  // Uses the process: messages go to its stderr, and `shortenPaths` adapts them for a host in another folder.
  return isInside(process.cwd(), path) ? relative(process.cwd(), path) || '.' : path
}

/** A problem as it reads to someone in `cwd`, where that is not the folder of the process. */
export function shortenPaths(problem: Problem, cwd: string): Problem {
  const prefix = `${displayPath(cwd)}/`
  if (prefix === './') return problem
  const shorten = (text: string): string => ` ${text}`.replaceAll(` ${prefix}`, ' ').slice(1)
  return { ...problem, source: problem.source && shorten(problem.source), message: shorten(problem.message) }
}

/** The place of a value in a YAML file. */
export class Origin {
  readonly file: string
  readonly #lines: Readonly<Record<string, number>>
  readonly #path: string

  /** @param lines The line of each value, by its keys joined as `/0/config/mode`. */
  constructor(file: string, lines: Readonly<Record<string, number>>, path = '') {
    this.file = file
    this.#lines = lines
    this.#path = path
  }

  at(...keys: readonly PropertyKey[]): Origin {
    return new Origin(this.file, this.#lines, [this.#path, ...keys.map(String)].join('/'))
  }

  /** `file:line`, of the nearest enclosing value if this one is not written out. */
  toString(): string {
    let path = this.#path
    while (path && !this.#lines[path]) path = path.slice(0, path.lastIndexOf('/'))
    return `${displayPath(this.file)}:${this.#lines[path] ?? 1}`
  }
}
