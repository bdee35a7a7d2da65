import { parseExitStatus } from '@dsh-keel/dsh-sandbox/shell'
import type { InferValue, ToolResultView } from '@dsh-keel/dsh-tools'
import { joinLines } from './output.ts'

export const RESULT = {
  oneOf: [
    {
      type: 'object',
      additionalProperties: false,
      properties: {
        kind: { type: 'string', required: true, const: 'background' },
        jobId: { type: 'string', required: true },
      },
    },
    {
      type: 'object',
      additionalProperties: false,
      properties: {
        kind: { type: 'string', required: true, const: 'foreground' },
        exitCode: { oneOf: [{ type: 'integer' }, { type: 'null' }], required: true },
        signal: { oneOf: [{ type: 'string' }, { type: 'null' }], required: true },
        timedOut: { type: 'boolean', required: true },
        aborted: { type: 'boolean', required: true },
        timeoutMs: { type: 'number', required: true },
        stdout: {
          type: 'object',
          required: true,
          additionalProperties: true,
          properties: { text: { type: 'string', required: true } },
        },
        stderr: {
          type: 'object',
          required: true,
          additionalProperties: true,
          properties: { text: { type: 'string', required: true } },
        },
        sandbox: {
          type: 'object',
          additionalProperties: false,
          properties: {
            mode: { type: 'string', required: true },
            denied: { type: 'boolean', required: true },
            enforcement: { type: 'string' },
          },
        },
        /** What the sandbox has to say: which limits the command hit, and how to ask for more. */
        denial: { type: 'string' },
      },
    },
  ],
} as const

export type BashResult = InferValue<typeof RESULT>

/** Plugins parse these markers, so their spelling and order are fixed. */
export function renderResult(result: BashResult): string {
  if (result.kind === 'background') return `started background job ${result.jobId}`
  const { stdout, stderr, denial, timedOut, timeoutMs, signal, exitCode } = result
  return joinLines(
    joinLines(stdout.text, stderr.text && `[stderr]\n${stderr.text}`) || '(no output)',
    denial,
    timedOut && `[timed out after ${timeoutMs}ms]`,
    signal ? `[killed by signal: ${signal}]` : exitCode ? `[exit code: ${exitCode}]` : undefined,
  )
}

/** Reads the ending back from the text, which is all that a log holds. */
export function terminalView(text: string): ToolResultView {
  const { body, ...ending } = parseExitStatus(text)
  return { card: 'terminal', output: body, ...ending }
}
