import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { direct, Dispatcher, HarnessError, placesOf } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import type { JobHooks, JobRegistry } from '@dsh-keel/dsh-jobs'
import { textOf } from '@dsh-keel/dsh-llm'
import type { ShellRequest } from '@dsh-keel/dsh-sandbox/shell'
import type {} from '@dsh-keel/dsh-system-prompt'
import { defineTool, ToolArgsError, type InferArgs, type ToolExecution } from '@dsh-keel/dsh-tools'
import { policyFor } from './access.ts'
import { startCommand } from './command.ts'
import { keepCancelledOutput, runInForeground, type Runner } from './foreground.ts'
import { policyText } from './policy-context.ts'
import { renderResult, RESULT, terminalView, type BashResult } from './result.ts'

export interface Config {
  /** Let the model start a command as a background job. */
  enableRunInBackground: boolean
}

export const name = 'tool-bash'
export const inject: string[] = ['tools', 'systemPrompt', 'shell']
export const Config: Schema<Partial<Config>, Config> = Schema.object({
  enableRunInBackground: Schema.boolean().default(true),
})

const PARAMETERS = {
  command: { type: 'string', required: true, description: 'The command line, for bash -c.' },
  description: { type: 'string', required: true, description: 'What it does, in a few words, for the user.' },
  timeoutMs: {
    type: 'number',
    description: 'Raise this for a slow build or test run. The command is killed after it.',
  },
  workdir: { type: 'string', description: 'The folder to run in. By default, the working folder.' },
  run_in_background: {
    type: 'boolean',
    description: 'For a server or long task: returns a job id at once, has no timeout, and tells you when it ends.',
  },
  sandbox_permissions: {
    type: 'string',
    enum: ['workspace-write', 'danger-full-access', 'network'],
    description: 'Asks approval for a wider mode, or for the whole network without the proxy, for this one call.',
  },
  add_dir: { type: 'string', description: 'Asks approval to write in this folder outside the workspace.' },
  pass_env: {
    type: 'array',
    items: { type: 'string' },
    description: "Asks approval to inherit these variables of the user's.",
  },
  justification: { type: 'string', description: 'When asking approval: one sentence that tells the user why.' },
} as const

type Args = InferArgs<typeof PARAMETERS>

const GUIDANCE =
  'A failed command is not reported as an error, so check for an [exit code: N] line. ' +
  'A [sandbox: ...] line means that a limit was hit. If the task needs to pass it, repeat the call with what that ' +
  'line offers and a justification. If that is refused, do not look for a way around: say what you could not do.'

/** Registers `bash`, and tells the model which sandbox it is in. */
export function apply(ctx: Context, config: Config): void {
  const runner: Runner = { shell: direct(ctx.shell), events: new Dispatcher(ctx) }
  ctx.tools.register(
    defineTool({
      name: 'bash',
      description:
        'Run a bash command and get its output. Each call is a new shell with no stdin, so cd and variables do not carry over. ' +
        'Long output is cut, and saved whole in a file that the result names.',
      parameters: PARAMETERS,
      output: { schema: RESULT, render: (_args, result) => [{ type: 'text', text: renderResult(result) }] },
      // The shell has its own deadline, and an escalation waits for a person.
      timeoutMs: Infinity,
      execute: (args, exec) => execute(ctx, config, runner, args, exec),
      finalizeContent: keepCancelledOutput,
      presentCall: ({ command, description, workdir }) => ({
        card: 'terminal',
        title: command,
        description,
        ...(workdir && { cwd: workdir }),
      }),
      presentResult: (args, { content, isError }) =>
        isError || args.run_in_background ? undefined : terminalView(textOf(content)),
    }),
  )
  ctx.systemPrompt.section({ name: 'tool:bash', order: 120, tool: 'bash', text: GUIDANCE })
  ctx.systemPrompt.context({ name: 'sandbox:policy', order: 100, text: policyText(ctx) })
}

async function execute(
  ctx: Context,
  config: Config,
  runner: Runner,
  args: Args,
  exec: ToolExecution,
): Promise<BashResult> {
  if (!args.command.trim()) throw new ToolArgsError(['command is empty'])
  if (args.command.includes('\0')) throw new ToolArgsError(['command cannot hold a NUL character'])
  if (args.timeoutMs !== undefined && args.timeoutMs <= 0) throw new ToolArgsError(['timeoutMs must be above 0'])
  const jobs = args.run_in_background ? jobsOf(ctx, config) : undefined

  const request = await requestOf(ctx, args, exec)
  if (!jobs) return runInForeground(runner, request, exec)
  // A job gets no signal, since it outlives the call and the turn.
  const run = (): JobHooks => startCommand(runner.shell, runner.shell.resolve(request))
  return { kind: 'background', jobId: jobs.start({ kind: 'bash', label: args.command, owner: exec.agent, run }) }
}

function jobsOf(ctx: Context, { enableRunInBackground }: Config): JobRegistry {
  const jobs = ctx.get('jobs')
  if (jobs && enableRunInBackground) return jobs
  const cause = enableRunInBackground ? 'the tool-jobs row is not loaded' : 'enableRunInBackground is off'
  throw new HarnessError(`Background jobs are not available: ${cause}. Run it in the foreground.`, 'JOBS_UNAVAILABLE')
}

/** Resolves once any wider permission that the call asks for has been granted. */
async function requestOf(ctx: Context, args: Args, exec: ToolExecution): Promise<ShellRequest> {
  const { agent, name: toolName, callId, signal } = exec
  const sandboxPolicy = await policyFor(ctx, args, exec)
  signal.throwIfAborted()

  const cwd = agent?.session.header.cwd
  const workdir = args.workdir ? expandTilde(args.workdir, placesOf(ctx).userHome) : undefined
  return {
    command: args.command,
    timeoutMs: args.timeoutMs,
    workdir: cwd === undefined ? workdir : resolve(cwd, workdir ?? '.'),
    sandboxPolicy,
    call: { toolName, callId, arguments: args },
  }
}
