import { tailOf, type Dispatcher } from '@dsh-keel/dsh-common'
import type { ContentBlock } from '@dsh-keel/dsh-llm'
import type { ShellExecutor, ShellRequest } from '@dsh-keel/dsh-sandbox/shell'
import { TOOL_ABORTED, type ToolExecution, type ToolResult } from '@dsh-keel/dsh-tools'
import { runCommand } from './command.ts'
import { joinLines, MAX_TAIL_CHARS, truncationMarker } from './output.ts'
import type { BashResult } from './result.ts'

/** What runs a command and announces its output. It is looked up once, since reading from a context is slow. */
export interface Runner {
  readonly shell: ShellExecutor
  readonly events: Dispatcher
}

/** A cancelled command may end too late for its result to be used. This holds the end of its output for that case. */
class LatestOutput {
  readonly #chunks: Uint8Array[] = []
  #bytes = 0
  #isCut = false

  push(chunk: Uint8Array): void {
    this.#chunks.push(chunk)
    this.#bytes += chunk.length
    // Bytes stand in for characters here, so fewer are kept of text that is not ASCII.
    while (this.#bytes - this.#chunks[0]!.length >= MAX_TAIL_CHARS) {
      this.#bytes -= this.#chunks.shift()!.length
      this.#isCut = true
    }
  }

  toString(): string {
    const text = Buffer.concat(this.#chunks).toString()
    const isCut = this.#isCut || text.length > MAX_TAIL_CHARS
    return joinLines(isCut && truncationMarker(undefined), tailOf(text, MAX_TAIL_CHARS))
  }
}

const printedBeforeCancel = new WeakMap<ToolExecution, LatestOutput | string>()

/** Runs a call's command to its end, and passes on its output as it comes. */
export async function runInForeground(
  { shell, events }: Runner,
  request: ShellRequest,
  exec: ToolExecution,
): Promise<BashResult> {
  const { signal } = exec
  const latest = new LatestOutput()
  printedBeforeCancel.set(exec, latest)
  const onOutput = (chunk: Uint8Array): void => {
    latest.push(chunk)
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
  const printed = printedBeforeCancel.get(exec)?.toString()
  return printed ? [{ type: 'text', text: `Error: ${result.error.message}. It had printed:\n${printed}` }] : undefined
}
