/** An error with a stable `code` for programs and a message that gives its reader a next step. */
export class HarnessError extends Error {
  readonly code: string

  constructor(message: string, code: string, options?: ErrorOptions) {
    super(message, options)
    this.name = new.target.name
    this.code = code
  }
}

/** A mistake in what the user typed. */
export function usageError(message: string): HarnessError {
  return new HarnessError(message, 'USAGE')
}

/** The message of anything that can be thrown. Never throws itself. */
export function errorMessage(error: unknown): string {
  try {
    if (error instanceof AggregateError && !error.message) return error.errors.map(errorMessage).join('; ')
    if (typeof error !== 'object' || error === null) return String(error)
    if ('message' in error && typeof error.message === 'string' && error.message) return error.message
    return error instanceof Error ? error.name : JSON.stringify(error)
  } catch {
    return 'an unprintable value was thrown'
  }
}

/** The messages of an error and of its causes, on one line. */
export function errorChain(error: unknown): string {
  const seen = new Set<unknown>()
  const messages: string[] = []
  for (let link = error; !seen.has(link); link = link.cause) {
    seen.add(link)
    const parts = link instanceof AggregateError && link.message && link.errors.map(errorMessage).join('; ')
    const message = errorMessage(link) + (parts ? ` [${parts}]` : '')
    if (message !== messages.at(-1)) messages.push(message)
    if (!(link instanceof Error) || link.cause === undefined) break
  }
  return messages.join(': ')
}

export function isHarnessError(error: unknown): error is HarnessError {
  return error instanceof HarnessError
}

/** The string `code` of a thrown value, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code
  return typeof code === 'string' ? code : undefined
}

/** Makes a `switch` over a union fail to compile when a case is missing. */
export function assertNever(value: never, what = 'value'): never {
  throw new Error(`Unexpected ${what}: ${JSON.stringify(value)}`)
}
