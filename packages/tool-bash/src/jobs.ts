import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { errorMessage } from '@dsh-keel/dsh-common'
import { JobRegistry, type JobSnapshot } from '@dsh-keel/dsh-jobs'
import { createTextMessage } from '@dsh-keel/dsh-llm'
import { defineTool, ToolArgsError, type ToolDefinition } from '@dsh-keel/dsh-tools'
import { fitText, joinLines } from './output.ts'

export interface Config {
  /** How long `job_output` waits when the call names no time. */
  waitTimeoutMs: number
  /** The longest that the model may ask to wait for a job. */
  maxWaitTimeoutMs: number
  /** For each agent and kind of job. */
  maxRunningJobs: number
}

export const name = 'tool-jobs'
export const inject: string[] = ['tools']
export const Config: Schema<Partial<Config>, Config> = Schema.object({
  waitTimeoutMs: Schema.number().min(1).default(30_000),
  maxWaitTimeoutMs: Schema.number().min(1).default(600_000),
  maxRunningJobs: Schema.natural().min(1).default(16),
})

/** Registers the tools that read, list and stop jobs. It provides `ctx.jobs`, unless an earlier row has. */
export function apply(ctx: Context, config: Config): void {
  const jobs = ctx.get('jobs') ?? new JobRegistry(ctx, config)
  for (const tool of [outputTool(jobs, config), listTool(jobs), killTool(jobs)]) ctx.tools.register(tool)
  jobs.onJobDone((job, owner) => {
    if (job.reported) return
    const summary = `${job.kind} ${job.label} ${statusLine(job)}`
    const text = `Background job ${job.id} (${job.label}) has ended ${statusLine(job)}. job_output has what it printed.`
    try {
      owner?.inject(createTextMessage(text, { kind: 'plugin', plugin: 'tool-jobs', form: 'notice', summary }))
    } catch (error) {
      // The agent is on its way out, and has no next step to tell.
      ctx.logger.debug('%s', errorMessage(error))
    }
  })
}

function statusLine({ status, detail }: Pick<JobSnapshot, 'status' | 'detail'>): string {
  return `[status: ${status}${detail ? `, ${detail}` : ''}]`
}

type ShownJob = Omit<JobSnapshot, 'ownerSession' | 'reported'>

function shown({ ownerSession: _owner, reported: _reported, ...job }: JobSnapshot): ShownJob {
  return job
}

const JOB_ID = { type: 'string', required: true, description: 'Such as bash-1.' } as const

const JOB = {
  type: 'object',
  additionalProperties: false,
  properties: {
    id: { type: 'string', required: true },
    kind: { type: 'string', required: true },
    label: { type: 'string', required: true },
    status: { type: 'string', required: true, enum: ['running', 'stopping', 'completed', 'killed', 'failed'] },
    detail: { type: 'string' },
    startedAt: { type: 'number', required: true },
    finishedAt: { type: 'number' },
  },
} as const

function outputTool(jobs: JobRegistry, { waitTimeoutMs, maxWaitTimeoutMs }: Config): ToolDefinition {
  return defineTool({
    name: 'job_output',
    description: 'Get what a background job has printed since you last asked, and its status.',
    parameters: {
      job_id: JOB_ID,
      wait: { type: 'boolean', description: 'Wait for the job to end first. Use this rather than polling.' },
      timeout_ms: {
        type: 'number',
        description: `The longest wait: ${waitTimeoutMs} by default, ${maxWaitTimeoutMs} at most. The job goes on after it.`,
      },
    },
    output: {
      schema: {
        type: 'object',
        additionalProperties: false,
        properties: { text: { type: 'string', required: true }, job: { ...JOB, required: true } },
      },
      render: (_args, { text, job }) => [{ type: 'text', text: joinLines(text || '(no new output)', statusLine(job)) }],
    },
    timeoutMs: Infinity,
    async execute({ job_id, wait, timeout_ms = waitTimeoutMs }, { agent, signal }) {
      if (timeout_ms < 0) throw new ToolArgsError(['timeout_ms must not be negative'])
      if (wait) await jobs.wait(job_id, Math.min(timeout_ms, maxWaitTimeoutMs), agent, signal)
      // A read uses the output up, and a cancelled call would not deliver it.
      signal.throwIfAborted()
      const { text, snapshot } = jobs.read(job_id, agent)
      return { text: await fitText(text, agent), job: shown(snapshot) }
    },
    presentCall: ({ job_id }) => ({ card: 'generic', title: `Read job ${job_id}`, kind: 'read', rawInput: job_id }),
  })
}

function listTool(jobs: JobRegistry): ToolDefinition {
  return defineTool({
    name: 'job_list',
    description: 'List your background jobs, running and finished.',
    parameters: {},
    output: {
      schema: { type: 'array', items: JOB },
      render(_args, listed) {
        const lines = listed.map(({ id, kind, status, label }) => `${id} [${kind}] ${status} — ${label}`)
        return [{ type: 'text', text: lines.join('\n') || '(no background jobs)' }]
      },
    },
    execute: (_args, { agent }) => jobs.list(agent).map(shown),
    presentCall: () => ({ card: 'generic', title: 'List jobs', kind: 'read' }),
  })
}

/** Waiting lets the next call count on a freed port. A job that takes longer is reported as `stopping`. */
const KILL_WAIT_MS = 5000

function killTool(jobs: JobRegistry): ToolDefinition {
  return defineTool({
    name: 'job_kill',
    description: 'Stop a background job and everything that it started.',
    parameters: { job_id: JOB_ID, reason: { type: 'string', description: 'Why, for the record.' } },
    output: {
      schema: {
        type: 'object',
        additionalProperties: false,
        properties: {
          outcome: { type: 'string', required: true, enum: ['cancellation-requested', 'already-finished'] },
          job: { ...JOB, required: true },
        },
      },
      render(_args, { outcome, job }) {
        const what = outcome === 'already-finished' ? 'had already finished' : 'was told to stop'
        return [{ type: 'text', text: `Job ${job.id} ${what} ${statusLine(job)}` }]
      },
    },
    async execute({ job_id, reason }, { agent, signal }) {
      const hadFinished = jobs.kill(job_id, agent, reason) === 'already-finished'
      const job = shown(await jobs.wait(job_id, KILL_WAIT_MS, agent, signal))
      return { outcome: hadFinished ? ('already-finished' as const) : ('cancellation-requested' as const), job }
    },
    presentCall: ({ job_id }) => ({ card: 'generic', title: `Stop job ${job_id}`, kind: 'execute', rawInput: job_id }),
  })
}
