import { usageError } from '@dsh-keel/dsh-common'
import type { JobSnapshot } from '@dsh-keel/dsh-jobs'
import { createTextMessage } from '@dsh-keel/dsh-llm'
import { formatDuration } from '@dsh-keel/dsh-session-view'
import { plainText, renderOutput } from '@dsh-keel/dsh-styled-text'
import type { BuiltIn, CommandCall } from './types.ts'

const JOB_LINES = 30
const STOP_WAIT_MS = 5000

export const jobs: BuiltIn = {
  name: 'jobs',
  description: 'List the background jobs, show the output of one, or stop it',
  input: { hint: '[ID | stop ID | stop all]' },
  async run(call, argument) {
    const { agent } = call.chat
    const registry = call.ctx.get('jobs')
    const all = registry?.list(agent) ?? []
    const running = runningJobs(call)
    if (!argument) {
      const rows = all.map(({ id, label, status, detail, startedAt, finishedAt = Date.now() }) => {
        return `${id}  ${[status, detail, formatDuration(finishedAt - startedAt)].filter(Boolean).join(', ')}  ${label}`
      })
      const hint = running.length > 0 ? ['"/jobs ID" shows the output of one, and "/jobs stop ID" stops it.'] : []
      return [...rows, ...hint].join('\n') || 'This session has no background jobs.'
    }

    const [, stops, id] = /^(stop\s+|kill\s+)?(\S+)$/.exec(argument) ?? []
    if (!id || id === 'stop') throw usageError('Use /jobs, /jobs ID, /jobs stop ID or /jobs stop all.')
    if (!(stops && id === 'all') && !all.some((job) => job.id === id))
      throw usageError(`There is no job "${id}". /jobs lists them.`)
    if (!stops) {
      const lines = renderOutput(registry!.peek(id, agent)).slice(-JOB_LINES)
      return lines.map(plainText).join('\n') || `${id} has printed nothing.`
    }
    const chosen = running.filter((job) => id === 'all' || job.id === id)
    if (chosen.length === 0) return id === 'all' ? 'No job is running.' : `${id} has already ended.`
    await stopJobs(call, chosen)
    const names = chosen.map((job) => `${job.id} (${job.label})`).join(', ')
    agent.inject(createTextMessage(`The user stopped ${names}.`, { kind: 'plugin', plugin: 'jobs', form: 'notice' }))
    return `Stopped ${names}.`
  },
}

export function runningJobs({ ctx, chat }: CommandCall): JobSnapshot[] {
  return (ctx.get('jobs')?.list(chat.agent) ?? []).filter(({ finishedAt }) => finishedAt === undefined)
}

export function labelsOf(listed: readonly JobSnapshot[]): string {
  return listed.map(({ label }) => label).join(', ')
}

export async function stopJobs(
  { ctx, chat: { agent }, signal }: CommandCall,
  chosen: readonly JobSnapshot[],
): Promise<void> {
  for (const { id } of chosen) ctx.get('jobs')!.kill(id, agent, 'the user stopped it')
  await Promise.all(chosen.map(({ id }) => ctx.get('jobs')!.wait(id, STOP_WAIT_MS, agent, signal)))
}
