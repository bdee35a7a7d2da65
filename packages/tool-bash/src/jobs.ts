import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { defineTool, ToolArgsError, type ToolDefinition } from '@dsh-keel/dsh-tools'
import { BackgroundJobs } from './job-registry.ts'
import { statusLine } from './job.ts'
import { fitText, joinLines } from './output.ts'

export type { BackgroundJobs } from './job-registry.ts'
export type { Job, JobOutcome, JobSnapshot, JobTitle, JobWork } from './job.ts'

export interface Config {
  /** How long `job_output` waits when the call names no time. */
  waitTimeoutMs: number
  maxWaitTimeoutMs: number
  /** For each agent. */
  maxRunningJobs: number
}

export const name = 'tool-jobs'
export const inject: string[] = ['tools']
export const Config: Schema<Partial<Config>, Config> = Schema.object({
  waitTimeoutMs: Schema.number().min(1).default(30_000),
  maxWaitTimeoutMs: Schema.number().min(1).default(600_000),
  maxRunningJobs: Schema.natural().min(1).default(16),
})

/** Provides `ctx.backgroundJobs`, and registers the tools that read, list and stop jobs. */
export function apply(ctx: Context, config: Config): void {
  const jobs = new BackgroundJobs(ctx, config)
  for (const tool of [outputTool(jobs, config), listTool(jobs), killTool(jobs)]) ctx.tools.register(tool)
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

function outputTool(jobs: BackgroundJobs, { waitTimeoutMs, maxWaitTimeoutMs }: Config): ToolDefinition {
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
      const job = jobs.get(agent, job_id)
      if (wait) await job.wait(Math.min(timeout_ms, maxWaitTimeoutMs), signal)
      // A read uses the output up, and a cancelled call would not deliver it.
      signal.throwIfAborted()
      const { snapshot } = job
      return { text: await fitText(job.read(), agent), job: snapshot }
    },
    presentCall: ({ job_id }) => ({ card: 'generic', title: `Read job ${job_id}`, kind: 'read', rawInput: job_id }),
  })
}

function listTool(jobs: BackgroundJobs): ToolDefinition {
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
    execute: (_args, { agent }) => jobs.list(agent).map((job) => job.snapshot),
    presentCall: () => ({ card: 'generic', title: 'List jobs', kind: 'read' }),
  })
}

/** Waiting lets the next call count on a freed port. A job that takes longer is reported as `stopping`. */
const KILL_WAIT_MS = 5000

function killTool(jobs: BackgroundJobs): ToolDefinition {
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
    async execute({ job_id }, { agent, signal }) {
      const job = jobs.get(agent, job_id)
      if (job.finished) return { outcome: 'already-finished' as const, job: job.snapshot }
      job.kill()
      await job.wait(KILL_WAIT_MS, signal)
      return { outcome: 'cancellation-requested' as const, job: job.snapshot }
    },
    presentCall: ({ job_id }) => ({ card: 'generic', title: `Stop job ${job_id}`, kind: 'execute', rawInput: job_id }),
  })
}
