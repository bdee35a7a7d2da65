// What the terminal tools do.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { errorMessage, HarnessError, type JsonValue } from '@dsh-keel/dsh-common'
import type { JobHooks, JobOutcome } from '@dsh-keel/dsh-jobs'
import { ToolArgsError, type ToolExecution } from '@dsh-keel/dsh-tools'
import type { TerminalService } from './index.ts'
import type { SendRequest, SpawnRequest, TerminalSignal } from './types.ts'

type Value = Record<string, JsonValue>
type Target = { sessionId: string }
type SendArgs = Target & Pick<SendRequest, 'text' | 'submit' | 'timeoutMs'> & { run_in_background?: boolean }

export async function open(
  ctx: Context,
  args: SpawnRequest & { timeoutMs?: number },
  exec: ToolExecution,
): Promise<Value> {
  const { terminals, owner } = await reach(ctx, exec)
  const { type, name, cwd, timeoutMs } = args
  const command = args.command?.trim() || undefined
  if (command?.includes('\0')) throw new ToolArgsError(['command cannot hold a NUL character'])
  checkTimeout(timeoutMs)
  await requireAllowed(ctx, exec, {
    command: command ?? 'bash',
    description: 'Open a terminal',
    ...(cwd && { workdir: cwd }),
  })

  const call = { toolName: exec.name, callId: exec.callId, arguments: args }
  const snapshot = await terminals.spawn(owner, { type: type || undefined, name, cwd, command, call }, exec.signal)
  const { sessionId } = snapshot
  try {
    const result = await terminals.startSend(owner, sessionId, { ...NO_KEYS, timeoutMs, ...live(ctx, exec) }).done
    return { ...snapshot, ...result, status: result.sessionStatus }
  } catch (error) {
    // The model never learns the id, so nobody would close it.
    await terminals.kill(owner, sessionId)
    throw error
  }
}

export async function send(ctx: Context, args: SendArgs, exec: ToolExecution): Promise<Value> {
  const { terminals, owner } = await reach(ctx, exec)
  const { sessionId, text, submit = true, timeoutMs } = args
  checkTimeout(timeoutMs)
  const request = { text, submit, timeoutMs }
  const command = terminals.commandOf(owner, sessionId, request)
  if (text || submit) await requireAllowed(ctx, exec, { command, description: `Type into ${sessionId}` })

  if (!args.run_in_background)
    return { sessionId, ...(await terminals.startSend(owner, sessionId, { ...request, ...live(ctx, exec) }).done) }
  const run = (): JobHooks => {
    const { done, cancel } = terminals.startSend(owner, sessionId, { ...request, timeoutMs: timeoutMs ?? Infinity })
    const outcome = done.then(
      ({ viewport, waitReason }): JobOutcome => ({ status: 'completed', detail: waitReason, output: viewport }),
      (error: unknown): JobOutcome => ({ status: 'killed', detail: errorMessage(error) }),
    )
    return { done: outcome, cancel }
  }
  return {
    sessionId,
    jobId: ctx.get('jobs')!.start({ kind: 'terminal-send', label: command || sessionId, owner, run }),
  }
}

export async function signal(
  ctx: Context,
  args: Target & { signal: TerminalSignal },
  exec: ToolExecution,
): Promise<Value> {
  const { terminals, owner } = await reach(ctx, exec)
  const { sessionId } = args
  await terminals.signal(owner, sessionId, args.signal)
  try {
    return { sessionId, ...(await terminals.startSend(owner, sessionId, { ...NO_KEYS, ...live(ctx, exec) }).done) }
  } catch (error) {
    // A send in the background is waiting already, and its job gets the screen.
    if (error instanceof HarnessError && error.code === 'TERMINAL_BUSY') return { sessionId }
    throw error
  }
}

export async function read(
  ctx: Context,
  args: Target & { offset?: number; count?: number },
  exec: ToolExecution,
): Promise<Value> {
  const { terminals, owner } = await reach(ctx, exec)
  return { ...terminals.read(owner, args.sessionId, args) }
}

export async function close(ctx: Context, { sessionId }: Target, exec: ToolExecution): Promise<Value> {
  const { terminals, owner } = await reach(ctx, exec)
  await terminals.kill(owner, sessionId)
  return { sessionId }
}

export async function list(ctx: Context, exec: ToolExecution): Promise<Value[]> {
  const { terminals, owner } = await reach(ctx, exec)
  return terminals.list(owner).map((snapshot) => ({ ...snapshot }))
}

const NO_KEYS = { text: '', submit: false }

function live(ctx: Context, exec: ToolExecution): Pick<SendRequest, 'signal' | 'onOutput'> {
  return { signal: exec.signal, onOutput: (chunk) => ctx.emit('keel/tool-output', exec, chunk) }
}

function checkTimeout(timeoutMs: number | undefined): void {
  if (timeoutMs !== undefined && timeoutMs <= 0) throw new ToolArgsError(['timeoutMs must be above 0'])
}

async function reach(ctx: Context, { agent }: ToolExecution): Promise<{ terminals: TerminalService; owner: Agent }> {
  await ctx.get('keelLaunch')?.need('terminals')
  const terminals = ctx.get('terminals')
  if (terminals && agent) return { terminals, owner: agent }
  const cause = terminals
    ? 'a terminal belongs to an agent, and this call has none'
    : 'the "terminals" row is not loaded'
  throw new HarnessError(`Terminals are not available: ${cause}.`, 'TERMINAL_UNAVAILABLE')
}

/** A terminal runs whatever is typed, so the text must pass all that a `bash` call with that command would. */
async function requireAllowed(ctx: Context, exec: ToolExecution, args: Record<string, string>): Promise<void> {
  const { agent, callId, rootCallId, token: parent, signal: cancel } = exec
  if (!ctx.tools.get('bash', agent))
    throw new HarnessError('A terminal runs commands, and this agent does not have the bash tool.', 'TOOL_DENIED')
  const call = { name: 'bash', arguments: args, agent, callId, rootCallId, parent, signal: cancel }
  await ctx.tools.begin(call).requireAllowed()
}
