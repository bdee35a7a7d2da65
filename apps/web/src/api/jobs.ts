import { clip, HarnessError } from '@dsh-keel/dsh-common'
import type { JobSnapshot } from '@dsh-keel/dsh-jobs'
import { renderOutput } from '@dsh-keel/dsh-styled-text'
import { createApi, type Api } from '../http/api.ts'
import type { Job, JobOutput } from '../protocol.ts'
import type { Services } from './services.ts'

const LABEL_CHARS = 200
const OUTPUT_LINES = 240

/** Lets a person watch a terminal or a background command. Looking uses up none of the output that the agent will read. */
export function jobRoutes({ ctx }: Services): Api {
  return createApi().get('/sessions/:id/jobs/:job', (c) => {
    const { id, job } = c.req.param()
    const [jobs, agent] = [ctx.get('jobs'), ctx.agents.get(id)]
    if (!jobs || !agent) throw new HarnessError('The session is not open here, so its jobs have ended.', 'UNKNOWN_JOB')
    const lines = renderOutput(jobs.peek(job, agent)).slice(-OUTPUT_LINES)
    return c.json({ ...jobOf(jobs.get(job, agent)), lines } satisfies JobOutput)
  })
}

export function runningJobsOf({ ctx }: Services, id: string): Job[] {
  const agent = ctx.agents.get(id)
  const jobs = (agent && ctx.get('jobs')?.list(agent)) ?? []
  return jobs.filter(({ finishedAt }) => finishedAt === undefined).map(jobOf)
}

function jobOf({ id, label, status, detail }: JobSnapshot): Job {
  return { id, label: clip(label, LABEL_CHARS), status, detail }
}
