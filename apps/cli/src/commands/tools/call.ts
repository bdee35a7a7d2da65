import { buffer } from 'node:stream/consumers'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { report } from '@dsh-keel/dsh-command-line'
import { decodeText, errorMessage, usageError } from '@dsh-keel/dsh-common'
import { displayText } from '@dsh-keel/dsh-session-view'
import { CallId, createToolResultMessage } from '@dsh-keel/dsh-llm'
import type { ToolResult, TraceEntry } from '@dsh-keel/dsh-tools'
import { traceLines } from '../explain/render.ts'
import type { Cli } from '../../cli.ts'
import { rehearse, requireService } from '@dsh-keel/dsh-host/rehearsal'

const CALL_ID = CallId('call-1')
const AT = { turn: 1, step: 1 }

export async function call(
  cli: Cli,
  [name = '', given = '{}']: string[],
  options: { preset?: string; trace?: boolean },
): Promise<number> {
  const input = parseInput(given === '-' ? decodeText(await buffer(process.stdin), 'Stdin') : given)

  return rehearse(cli, options.preset, async (ctx, agent) => {
    requireService(ctx, 'tools', 'tools')
    const plugin = ctx.tools.ownerOf(name, agent)
    const { result, trace } = await execute(ctx, agent, name, input, cli.signal)
    const { isError, content, meta } = result
    const outcome = result.isError
      ? { error: { message: result.error.message, ...result.error.info } }
      : { value: result.value }
    report(cli, { tool: name, plugin, isError, ...outcome, content, meta, trace }, [displayText(content)])
    if (cli.json) return Number(isError)

    if (result.isError) cli.say(`The call failed with ${result.error.info?.code ?? 'TOOL_ERROR'}.`)
    if (options.trace) cli.say(['Who handled the call:', ...traceLines(trace)].join('\n'))
    return Number(isError)
  })
}

function parseInput(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw usageError(`The arguments are not JSON: ${errorMessage(error)}. Quote them whole, as in '{"name":"value"}'.`)
  }
}

/** Approvals and review act only on a call of an open step, so the log gets the events that the loop would write. */
async function execute(
  ctx: Context,
  agent: Agent | undefined,
  name: string,
  input: unknown,
  signal: AbortSignal,
): Promise<{ result: ToolResult; trace: readonly TraceEntry[] }> {
  const session = agent?.session
  session?.append('turn/start', { turn: AT.turn })
  session?.append('step/start', AT)
  session?.append('tool/call', { ...AT, callId: CALL_ID, name, arguments: JSON.stringify(input) })

  const run = ctx.tools.begin({ callId: CALL_ID, name, arguments: input, agent, signal })
  if (await run.admit()) await run.dispatch()
  const result = await run.settle()

  const message = createToolResultMessage({ callId: CALL_ID, content: result.content, isError: result.isError })
  const error = result.isError ? result.error.info : undefined
  session?.append('tool/result', { ...AT, message, error, meta: result.meta }, { surfaceOp: 'append' })
  session?.append('step/end', AT)
  session?.append('turn/end', { turn: AT.turn, reason: { kind: 'completed' } })
  return { result, trace: run.trace }
}
