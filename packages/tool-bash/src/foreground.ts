import type { Dispatcher } from '@dsh-keel/dsh-common'
import type { ContentBlock } from '@dsh-keel/dsh-llm'
import type { ShellExecutor, ShellRequest } from '@dsh-keel/dsh-sandbox/shell'
import { Capture } from '@dsh-keel/dsh-subprocess/process'
import { TOOL_ABORTED, type ToolExecution, type ToolResult } from '@dsh-keel/dsh-tools'
import { runCommand } from './command.ts'
import { joinLines, MAX_TAIL_CHARS, truncationMarker } from './output.ts'
import type { BashResult } from './result.ts'

/** What runs a command and announces its output. It is looked up once, since reading from a context is slow. */
export interface Runner {
  readonly shell: ShellExecutor
  readonly events: Dispatcher
}

/** A cancelled command may end too late for its result to be used, so the end of its output is captured until then. */
const printedBeforeCancel = new WeakMap<ToolExecution, Capture | string>()

/** Runs a call's command to its end, and passes on its output as it comes. */
export async function runInForeground(
  { shell, events }: Runner,
  request: ShellRequest,
  exec: ToolExecution,
): Promise<BashResult> {
  const { signal } = exec
  const latest = new Capture({ maxBytes: MAX_TAIL_CHARS, maxSpillBytes: 0, spillDir: undefined })
  printedBeforeCancel.set(exec, latest)
  const onOutput = (chunk: Uint8Array): void => {
    latest.push(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length))
    events.broadcast('keel/tool-output', exec, chunk)
  }
  const result = await runCommand(shell, shell.resolve({ ...request, signal, onOutput }), exec.agent)
  if (signal.aborted && result.kind === 'foreground') {
    const { stdout, stderr } = result
    printedBeforeCancel.set(exec, joinLines(stdout.text, stderr.text && `[stderr]\n${stderr.text}`))
  }
  return result
}

/** The pipeline replaces a cancelled call's result with an error. This adds what the command had printed to it. */
export function keepCancelledOutput(exec: ToolExecution, result: ToolResult): ContentBlock[] | undefined {
  if (!result.isError || result.error.info?.code !== TOOL_ABORTED) return undefined
  const kept = printedBeforeCancel.get(exec)
  const printed = kept instanceof Capture ? endOf(kept) : kept
  return printed ? [{ type: 'text', text: `Error: ${result.error.message}. It had printed:\n${printed}` }] : undefined
}

function endOf(capture: Capture): string {
  const { text, truncated } = capture.output()
  return joinLines(truncated && truncationMarker(undefined), text)
}
