import type { Dispatcher } from '@dsh-keel/dsh-common'
import type { ContentBlock } from '@dsh-keel/dsh-llm'
import type { ShellExecutor, ShellRequest } from '@dsh-keel/dsh-sandbox/shell'
import { TOOL_ABORTED, type ToolExecution, type ToolResult } from '@dsh-keel/dsh-tools'
import { runCommand } from './command.ts'
import { joinLines } from './output.ts'
import type { BashResult } from './result.ts'

/** What runs a command and announces its output. It is looked up once, since reading from a context is slow. */
export interface Runner {
  readonly shell: ShellExecutor
  readonly events: Dispatcher
}

const printedBeforeCancel = new WeakMap<ToolExecution, string>()

/** Runs a call's command to its end, and passes on its output as it comes. */
export async function runInForeground(
  { shell, events }: Runner,
  request: ShellRequest,
  exec: ToolExecution,
): Promise<BashResult> {
  const { signal } = exec
  const onOutput = (chunk: Uint8Array): void => events.broadcast('keel/tool-output', exec, chunk)
  const result = await runCommand(shell, shell.resolve({ ...request, signal, onOutput }), exec.agent)
  if (signal.aborted && result.kind === 'foreground') {
    const { stdout, stderr } = result
    printedBeforeCancel.set(exec, joinLines(stdout.text, stderr.text && `[stderr]\n${stderr.text}`))
  }
  return result
}

/** The pipeline replaces a cancelled call's result with an error. This adds what the command had printed to it. */
export function keepCancelledOutput(exec: ToolExecution, result: ToolResult): ContentBlock[] | undefined {
  const printed = printedBeforeCancel.get(exec)
  if (!printed || !result.isError || result.error.info?.code !== TOOL_ABORTED) return undefined
  return [{ type: 'text', text: `Error: ${result.error.message}. It had printed:\n${printed}` }]
}
