import { describeSpend, type DiffLine } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import type { Figures, TaskDetail } from '../../src/batches/protocol.ts'
import { useFetched } from '../hooks.ts'
import { CommandOutput, Diff } from '../parts/code.tsx'
import { Failure } from '../parts/notices.tsx'
import { hrefOf } from '../route.ts'
import { t } from '../text.ts'

const KINDS: Record<string, DiffLine['kind']> = { '+': 'added', '-': 'removed', ' ': 'same' }

interface TaskProps {
  batch: string
  /** The batch's name. */
  name: string
  id: string
  figures: Figures
}

/** One result in full: the answer, the check's output and the changes. */
export function Task({ batch, name, id, figures }: TaskProps): VNode {
  const path = `batches/${encodeURIComponent(batch)}/task?id=${encodeURIComponent(id)}`
  const { value, error } = useFetched<TaskDetail>(path, { version: JSON.stringify(figures) })
  if (!value) return error ? <Failure message={error.message} /> : <p class="hint">{t('Loading…')}</p>
  const { result, changes } = value
  const { sessionId, model, text, check } = result
  return (
    <div role="group" aria-label={`${name}: ${id}`}>
      <small>{[name, model, describeSpend(result, t)].filter(Boolean).join(' · ')}</small>
      {sessionId && <a href={hrefOf({ tab: 'chat', id: sessionId })}>{t('Open the session')}</a>}
      {result.error && <p class="plain bad">{result.error.message}</p>}
      {text && <p class="plain">{text}</p>}
      {check && (
        <small>
          {check.timedOut
            ? t('The check timed out.')
            : check.exitCode === null
              ? t('The check was killed.')
              : t('The check exited with {code}.', { code: check.exitCode })}
        </small>
      )}
      {check?.output && <CommandOutput text={check.output} />}
      {changes?.text
        .split(/^diff --git /m)
        .slice(1)
        .map((part) => (
          <FilePatch part={part} />
        ))}
      {changes?.isCut && <p class="hint">{t('The rest is in {file}.', { file: result.diff })}</p>}
      {!result.diff && <small>{t('No file was changed.')}</small>}
    </div>
  )
}

/** One file's part of a diff by git, from its two names on. A binary file has no hunks, and shows as its name alone. */
function FilePatch({ part }: { part: string }): VNode {
  const [names = '', ...rest] = part.replace(/\n$/, '').split('\n')
  const start = rest.findIndex((line) => line.startsWith('@@'))
  const lines = (start < 0 ? [] : rest.slice(start)).map((line): DiffLine => {
    const kind = KINDS[line.charAt(0)]
    return kind ? { kind, text: line.slice(1) } : { kind: 'same', text: line }
  })
  // The diff has no renames, so the two names are of one length.
  return <Diff title={names.slice(0, names.length >> 1).replace('a/', '')} lines={lines} />
}
