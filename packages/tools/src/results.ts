import { errorMessage, HarnessError, isRecord, snapshotJson, type JsonValue } from '@dsh-keel/dsh-common'
import { isContent, textOf, type ContentBlock } from '@dsh-keel/dsh-llm'
import { ToolOutputError } from './errors.ts'
import { validateJsonSchemaValue } from './json-schema.ts'
import type { ToolDefinition, ToolErrorInfo, ToolFailure, ToolResult, ToolSuccess } from './types.ts'

const DENIED: ToolErrorInfo = { name: 'ToolDeniedError', code: 'TOOL_DENIED' }
const PLAIN_ERROR: ToolErrorInfo = { name: 'Error', code: 'TOOL_ERROR' }

function failure(message: string, info: ToolErrorInfo): ToolFailure {
  return snapshotJson({
    isError: true,
    error: { message, info },
    content: [{ type: 'text', text: `Error: ${message}` }],
  })
}

/** Fills what a plugin left out of an error's identity. */
function identity(info: Partial<ToolErrorInfo> | undefined, fallback: ToolErrorInfo): ToolErrorInfo {
  const reason = info?.reason === undefined ? undefined : String(info.reason)
  return { name: String(info?.name ?? fallback.name), code: String(info?.code ?? fallback.code), reason }
}

export function errorResult(error: unknown): ToolFailure {
  const name = error instanceof Error ? error.name : undefined
  const code = error instanceof HarnessError ? error.code : undefined
  return failure(errorMessage(error), identity({ name, code }, PLAIN_ERROR))
}

export function deniedResult(reason: string, info?: ToolErrorInfo): ToolFailure {
  return failure(reason, identity(info, DENIED))
}

export function blockedResult(feedback: ContentBlock[]): ToolFailure {
  const content = checkedContent(feedback, 'The feedback of a tools/post-execute listener')
  return { ...deniedResult(textOf(content, '\n') || 'the result was blocked'), content }
}

/** Checks a body's value against the tool's output schema, and renders it. */
export function successResult(tool: ToolDefinition, args: unknown, returned: unknown): ToolSuccess {
  const attempt = <T>(what: string, work: () => T): T => {
    try {
      return work()
    } catch (error) {
      throw new ToolOutputError(tool.name, [what + errorMessage(error)])
    }
  }
  const { output } = tool
  const value = attempt('', () => snapshotJson(returned) as JsonValue)
  const violations = validateJsonSchemaValue(output.schema, value)
  if (violations.length > 0) throw new ToolOutputError(tool.name, violations)

  const content = attempt('render failed: ', () => checkedContent(output.render(args, value), 'Its result'))
  const meta = attempt('presentationMeta failed: ', () => {
    const given = output.presentationMeta?.(args, value)
    return given === undefined ? undefined : snapshotJson(given)
  })
  return Object.freeze({ isError: false, value, content, ...(meta !== undefined && { meta }) })
}

export function checkedContent(content: unknown, subject: string): ContentBlock[] {
  if (isContent(content)) return snapshotJson(content)
  throw new TypeError(`${subject} must be a list of content blocks, such as [{ type: 'text', text }].`)
}

/** Accepts a result that a `tools/execute` listener made or changed. */
export function checkedResult(given: ToolResult): ToolResult {
  const subject = 'The content returned by a tools/execute listener'
  const content = checkedContent(isRecord(given) ? given.content : undefined, subject)
  if (!given.isError) return snapshotJson({ ...given, isError: false, content })
  const error = {
    message: String(given.error?.message ?? textOf(content)),
    info: identity(given.error?.info, PLAIN_ERROR),
  }
  return snapshotJson({ ...given, error, content })
}
