import type { Context } from '@deepseek-ai/cordis'
import { clip, count, HarnessError, type JsonValue } from '@dsh-keel/dsh-common'
import type { ToolExecution } from '@dsh-keel/dsh-tools'
import type { CodeRuntime } from '../runtime.ts'
import { callableTools, signatureOf } from '../signatures.ts'
import { InnerCalls } from './calls.ts'

const MAX_FAILURE_CHARS = 300

class CodeRunFailedError extends HarnessError {
  override name = 'CodeRunFailedError'
}

/** Runs the program of one `run_code` call, with the tools that its agent has. */
export async function runProgram(
  ctx: Context,
  runtime: CodeRuntime,
  program: string,
  exec: ToolExecution,
): Promise<{ logs: string[]; result?: JsonValue }> {
  const calls = new InnerCalls(ctx, exec)
  const tools = callableTools(ctx, exec.agent)
  const describe = async (name: unknown): Promise<string> => {
    const tool = tools.find((each) => each.name === name)
    if (!tool) throw new HarnessError(`There is no tool ${JSON.stringify(name)}.`, 'UNKNOWN_TOOL')
    return signatureOf(tool)
  }
  const functions = Object.fromEntries(tools.map(({ name }) => [name, (args: unknown) => calls.call(name, args)]))
  const bindings = [
    { global: 'tools', functions, errorClass: { name: 'ToolCallError', memberNameProperty: 'toolName' } },
    { global: 'toolInfo', functions: { describe } },
  ]
  const { value, logs, error } = await runtime
    .run({ program, bindings, signal: exec.signal })
    .finally(() => calls.close())

  const { started, failures } = calls
  if (error) {
    const effects =
      started > 0
        ? `\nIt had made ${count(started, 'call')}, of which ${failures.length} failed. Nothing was undone.`
        : ''
    const output = logs.length > 0 ? `\nIts logs:\n${logs.join('\n')}` : ''
    throw new CodeRunFailedError(`The program failed: ${error.message}${effects}${output}`, 'CODE_RUN_FAILED')
  }
  // A program can swallow a failure, and the model would then report work that was not done.
  if (failures.length > 0) {
    logs.push(
      `[${failures.length} of ${count(started, 'call')} failed. The first was ${clip(failures[0]!, MAX_FAILURE_CHARS)}]`,
    )
  }
  return { logs, ...(value !== undefined && { result: value }) }
}
