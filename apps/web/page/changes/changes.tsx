import type { VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import type { Changes as ChangeList, FileTexts, Restoration } from '../../src/protocol.ts'
import { post, sessionPath } from '../api.ts'
import { useAction, useFetched } from '../hooks.ts'
import { FileDiffs } from '../parts/code.tsx'
import { Fold } from '../parts/fold.tsx'
import { Empty, Failure, Unfetched } from '../parts/notices.tsx'
import { navigate } from '../route.ts'
import { isLive, type Session } from '../session.ts'
import { t } from '../text.ts'

/** The diffs of this many files show without a click. */
const UNFOLDED_FILES = 10
const PAGE_SIZE = 200
const KINDS = { created: t('created'), changed: t('changed'), deleted: t('deleted') }

/** What the session changed in files, or with `item` what that turn did. */
export function Changes({ session, item }: { session: Session | undefined; item: string | undefined }): VNode {
  if (session?.turns.length) return <Review key={item} session={session} turn={Number(item) || undefined} />
  return <Empty title={t('Nothing has changed yet')}>{t('The files that the agent changes appear here.')}</Empty>
}

function Review({ session, turn }: { session: Session; turn: number | undefined }): VNode {
  const { id, turns, rows } = session
  const [restoration, setRestoration] = useState<Restoration>()
  const [limit, setLimit] = useState(PAGE_SIZE)
  const action = useAction()
  const live = isLive(session)
  // During a turn the list is read once, since reading it makes the server take a snapshot.
  const version = useMemo(() => ({}), [live || rows.length, restoration])
  const pathOf = (rest: string): string => sessionPath(id, `/changes${rest}?turn=${turn ?? ''}`)
  const { value, error } = useFetched<ChangeList>(pathOf(''), { version })
  const restore = (direction: 'undo' | 'redo', file?: string) => (): void =>
    action.run(async () => setRestoration(await post<Restoration>(sessionPath(id, `/${direction}`), { turn, file })))

  return (
    <div class="changes scroller">
      <div class="toolbar">
        <select
          aria-label={t('Whose changes')}
          value={turn ?? ''}
          onChange={(event) => navigate({ tab: 'changes', id, item: event.currentTarget.value }, { replace: true })}
        >
          <option value="">{t('The whole session')}</option>
          {turns.toReversed().map((each) => (
            <option value={each.turn}>{`${t('Turn {turn}', { turn: each.turn })}: ${each.prompt.slice(0, 60)}`}</option>
          ))}
        </select>
        <button class="button" disabled={live || !value?.files.length} onClick={restore('undo')}>
          {turn ? t('Undo this turn') : t('Undo the last changes')}
        </button>
        <button class="button" disabled={live} onClick={restore('redo')}>
          {t('Redo')}
        </button>
      </div>
      {live && (
        <p class="hint">{t('The agent is at work, so there may be more. Files can be restored once it stops.')}</p>
      )}
      {error && <Failure message={error.message} />}
      {action.error && <Failure message={action.error} onDismiss={action.dismiss} />}
      {restoration && (
        <p class="banner" role="status">
          {describeRestoration(restoration)}
        </p>
      )}
      <LeftOut title={t('These were left alone:')} files={restoration?.leftAlone} />
      {value?.files.length === 0 && <p class="hint">{t('No files were changed, or their changes are undone.')}</p>}
      {value?.files.slice(0, limit).map(({ file, path, kind }, place) => (
        <div key={file} class="changed-file">
          <Fold
            startsOpen={place < UNFOLDED_FILES}
            summary={
              <>
                <code class="truncate">{path}</code>
                <span class="tag">{KINDS[kind]}</span>
              </>
            }
          >
            <FileChange source={`${pathOf('/file')}&file=${encodeURIComponent(file)}`} path={path} version={version} />
          </Fold>
          <button
            class="chip"
            aria-label={t('Revert {path}', { path })}
            disabled={live}
            onClick={restore('undo', file)}
          >
            {t('Revert')}
          </button>
        </div>
      ))}
      {value && value.files.length > limit && (
        <button class="link" onClick={() => setLimit(limit + PAGE_SIZE)}>
          {t('Show more of the {n} files', { n: value.files.length })}
        </button>
      )}
      <LeftOut title={t('These changed too, but were not saved:')} files={value?.unsaved} />
    </div>
  )
}

function FileChange({ source, path, version }: { source: string; path: string; version: unknown }): VNode {
  const { value, error } = useFetched<FileTexts>(source, { version })
  const diffs = useMemo(
    () => (value ? [{ path, oldText: value.oldText, newText: value.newText ?? '', line: 1 }] : []),
    [value],
  )
  if (!value) return <Unfetched error={error} />
  if (value.isBinary) return <p class="hint">{t('This file is not text.')}</p>
  const unseen = describeUnseenChange(value)
  return (
    <>
      {unseen && <p class="hint">{unseen}</p>}
      <FileDiffs diffs={diffs} />
    </>
  )
}

/** What has changed that a diff of lines does not show. */
function describeUnseenChange({ oldText, newText }: FileTexts): string | undefined {
  if (oldText === null || newText === null) return undefined
  if (oldText === newText) return t('Its text is the same. Only its mode or its encoding changed.')
  if (!oldText || !newText) return undefined
  const [hadBreak, hasBreak] = [oldText.endsWith('\n'), newText.endsWith('\n')]
  if (hadBreak !== hasBreak)
    return hasBreak ? t('It now ends in a line break.') : t('It no longer ends in a line break.')
  const hasOtherEndings =
    oldText.includes('\r\n') !== newText.includes('\r\n') ||
    oldText.replaceAll('\r\n', '\n') === newText.replaceAll('\r\n', '\n')
  return hasOtherEndings ? t('Its line endings changed.') : undefined
}

/** Without a chosen turn, an undo passes over those that changed nothing, so the turn is named. */
function describeRestoration({ direction, turn, restored }: Restoration): string {
  if (restored.length === 0) return t('No file was restored.')
  const values = { files: restored.join(', '), turn }
  if (turn === undefined) return t('Restored {files}.', values)
  return direction === 'undo'
    ? t('Undid what turn {turn} changed in {files}.', values)
    : t('Redid what turn {turn} changed in {files}.', values)
}

function LeftOut({ title, files = [] }: { title: string; files: ChangeList['unsaved'] | undefined }): VNode | null {
  if (files.length === 0) return null
  return (
    <p class="banner warn plain">{[title, ...files.map(({ path, reason }) => `${path} (${reason})`)].join('\n')}</p>
  )
}
