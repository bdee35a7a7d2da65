import { didYouMean, HarnessError } from '@dsh-keel/dsh-common'

export const TOOL_ABORTED = 'ABORTED'
export const TOOL_ABORTED_BEFORE_DISPATCH = 'ABORTED_BEFORE_DISPATCH'

const MAX_LISTED_VIOLATIONS = 20

function list(violations: readonly string[]): string {
  const more = violations.length - MAX_LISTED_VIOLATIONS
  return violations.slice(0, MAX_LISTED_VIOLATIONS).join('; ') + (more > 0 ? `; and ${more} more` : '')
}

// The names are written out because they are logged, and a bundler may rename a class.

export class JsonSchemaError extends HarnessError {
  override name = 'JsonSchemaError'
  readonly violations: readonly string[]

  constructor(violations: readonly string[]) {
    super(`unsupported schema: ${list(violations)}`, 'UNSUPPORTED_SCHEMA')
    this.violations = violations
  }
}

export class ToolArgsError extends HarnessError {
  override name = 'ToolArgsError'
  readonly violations: readonly string[]

  constructor(violations: readonly string[]) {
    super(`invalid arguments: ${list(violations)}`, 'INVALID_ARGS')
    this.violations = violations
  }
}

export class ToolOutputError extends HarnessError {
  override name = 'ToolOutputError'
  readonly violations: readonly string[]

  constructor(toolName: string, violations: readonly string[]) {
    super(`tool "${toolName}" returned invalid output: ${list(violations)}`, 'INVALID_TOOL_OUTPUT')
    this.violations = violations
  }
}

export class ToolNotFoundError extends HarnessError {
  override name = 'ToolNotFoundError'

  constructor(toolName: string, known: Iterable<string> = []) {
    const hint = didYouMean(toolName, known)
    super(toolName ? `unknown tool "${toolName}"${hint && `.${hint}`}` : 'the call names no tool', 'UNKNOWN_TOOL')
  }
}

export class ToolTimeoutError extends HarnessError {
  override name = 'ToolTimeoutError'

  constructor(toolName: string, timeoutMs: number) {
    super(`tool "${toolName}" timed out after ${timeoutMs}ms`, 'TOOL_TIMEOUT')
  }
}

export class ToolAbortedError extends HarnessError {
  override name = 'AbortError'

  constructor(started: boolean) {
    if (started) super('the call was cancelled while it ran, and may have done part of its work', TOOL_ABORTED)
    else super('the call was cancelled before it ran', TOOL_ABORTED_BEFORE_DISPATCH)
  }
}
