import type { VNode } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import type { Job, JobOutput } from '../../src/protocol.ts'
import { post, sessionPath } from '../api.ts'
import { useAction, useFetched } from '../hooks.ts'
import { Icon } from '../parts/icon.tsx'
import { Failure } from '../parts/notices.tsx'
import { StyledText } from '../parts/styled.tsx'
import type { Session } from '../session.ts'
import { useKept } from '../storage.ts'
import { t } from '../text.ts'

const POLL_MS = 400
const STATUSES: Record<Job['status'], string> = {
  running: t('running'),
  stopping: t('stopping'),
  completed: t('ended'),
  killed: t('stopped'),
  failed: t('failed'),
}

/** The job whose output this tab shows for a session. */
export function useWatchedJob(sessionId: string | undefined): ReturnType<typeof useKept<Job>> {
  return useKept<Job>(`watched:${sessionId}`)
}

/** The terminals and background work that are running. The one that is watched stays after its end, until it is closed. */
export function Jobs({ session }: { session: Session }): VNode | null {
  const [watched, setWatched] = useWatchedJob(session.id)
  const isOver = watched !== undefined && !session.jobs.some(({ id }) => id === watched.id)
  // The jobs of a session go when it is unlocked, and their ids are then used again.
  useLayoutEffect(() => void (session.held || setWatched(undefined)), [session.held])
  const jobs = isOver ? [...session.jobs, watched] : session.jobs
  if (jobs.length === 0) return null
  return (
    <section class="jobs column" aria-label={t('Background jobs')}>
      <div class="job-list">
        {jobs.map((job) => (
          <button
            key={job.id}
            class="chip"
            aria-expanded={job.id === watched?.id}
            title={job.label}
            onClick={() => setWatched(job.id === watched?.id ? undefined : job)}
          >
            <Icon name="chevron" />
            {job.id} <code class="truncate">{job.label}</code>
          </button>
        ))}
      </div>
      {watched && <Screen key={watched.id} session={session} id={watched.id} isOver={isOver} />}
    </section>
  )
}

function Screen({ session, id, isOver }: { session: Session; id: string; isOver: boolean }): VNode {
  const { value, error } = useFetched<JobOutput>(sessionPath(session.id, `/jobs/${encodeURIComponent(id)}`), {
    version: isOver,
    everyMs: isOver ? undefined : POLL_MS,
  })
  const stopping = useAction()
  // The command puts the stop in the log, and tells the model of it.
  const stop = (): Promise<unknown> => post(sessionPath(session.id, '/messages'), { text: `/jobs stop ${id}` })
  return (
    <>
      <div class="job-screen" role="log" aria-live="off" aria-label={t('Output of {id}', { id })} tabIndex={0}>
        <pre>
          {value?.lines.length === 0 && <span class="faint">{t('Nothing has been printed.')}</span>}
          {value && <StyledText lines={value.lines} />}
        </pre>
      </div>
      <p class="job-status">
        <span role="status">{value && [STATUSES[value.status], value.detail].filter(Boolean).join(' · ')}</span>
        {!isOver && session.header.origin !== 'subagent' && (
          <button class="chip" onClick={() => stopping.run(stop)}>
            {t('Stop {id}', { id })}
          </button>
        )}
      </p>
      {error && error.code !== 'OFFLINE' && <Failure message={error.message} />}
      {stopping.error && <Failure message={stopping.error} onDismiss={stopping.dismiss} />}
    </>
  )
}
