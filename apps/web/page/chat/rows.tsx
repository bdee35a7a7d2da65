import {
  describeCompaction,
  describeRetry,
  describeSpend,
  describeTurnEnd,
  formatDuration,
  withoutImageMarks,
  type AssistantEntry,
  type CommandEntry,
  type NoticeEntry,
  type TurnEndEntry,
  type UserEntry,
} from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import type { Row } from '../../src/protocol.ts'
import { ReplyActions } from '../halves/views.tsx'
import type { Action } from '../hooks.ts'
import { Fold } from '../parts/fold.tsx'
import { Icon } from '../parts/icon.tsx'
import { Images } from '../parts/images.tsx'
import { Markdown } from '../parts/markdown.tsx'
import { Highlighted } from '../parts/styled.tsx'
import { hrefOf } from '../route.ts'
import { fork, type Session } from '../session.ts'
import { t } from '../text.ts'
import { Call } from './call.tsx'
import { Detail } from './detail.tsx'

interface RowProps<Kind = Row> {
  row: Kind
  session: Session
  run: Action['run']
}

/** A call that a program made is not listed by itself, but under that program. */
export function isShown(row: Row): boolean {
  if (row.kind === 'call') return row.parent === undefined
  return row.kind !== 'assistant' || (row.state !== 'discarded' && Boolean(row.text.trim() || row.reasoning))
}

export function RowView({ row, ...rest }: RowProps): VNode {
  const { session } = rest
  switch (row.kind) {
    case 'user':
      if (!row.from) return <UserMessage row={row} {...rest} />
      // What a subagent is told is its task, so a line of it shows.
      return (
        <Aside
          row={row}
          session={session}
          label={t('Context from {plugin}', { plugin: row.from.replace(/^@[^/]+\/dsh-/, '') })}
          preview={session.header.origin && row.text}
        />
      )
    case 'assistant':
      return <Reply row={row} {...rest} />
    case 'call':
      return <Call row={row} session={session} />
    case 'command':
      return <Command row={row} />
    case 'compaction':
      if (row.state === 'done' && row.text)
        return <Aside row={row} session={session} label={describeCompaction(row, t)} />
      return <p class={row.state === 'failed' ? 'note bad' : 'note'}>{describeCompaction(row, t)}</p>
    case 'retry':
      return <p class="note warn">{describeRetry(row, t)}</p>
    case 'notice':
      return <p class="divider">{describeNotice(row, session)}</p>
    case 'turn-end':
      return <TurnEnd row={row} {...rest} />
  }
}

function describeNotice({ topic, text }: NoticeEntry, { header }: Session): string {
  const value = text.slice(text.indexOf(': ') + 2)
  if (topic === 'model') return t('Model: {model}', { model: value })
  if (topic === 'permission') return t('Permission: {permission}', { permission: value })
  if (topic === 'fork') return header.parentSession ? t('Forked here') : t('Imported up to here')
  return topic === 'resume' ? t('Resumed') : text
}

function UserMessage({ row, session, run }: RowProps<UserEntry>): VNode {
  const label = t('Edit this message in a fork')
  const text = row.images ? withoutImageMarks(row.text) : row.text
  return (
    <>
      <div class="user-message">
        {row.step === 1 && (
          <button
            class="icon-button on-hover"
            aria-label={label}
            title={label}
            onClick={() => run(() => fork(session.id, row.turn - 1, text, row.images))}
          >
            <Icon name="fork" />
          </button>
        )}
        {text && <p class="plain">{text}</p>}
      </div>
      <Images images={row.images} />
    </>
  )
}

function Reply({ row, session }: RowProps<AssistantEntry>): VNode {
  const thinking = row.state === 'streaming' && !row.text && !row.preparing
  const preview = thinking ? row.reasoning.trimEnd().split('\n').at(-1) : row.reasoning
  return (
    <>
      {row.reasoning && (
        <Aside row={row} session={session} label={thinking ? t('Thinking') : t('Thought')} preview={preview} />
      )}
      {row.text.trim() && (
        <article class="reply" aria-busy={row.state === 'streaming'}>
          <Markdown text={row.text} />
        </article>
      )}
      <ReplyActions row={row} />
    </>
  )
}

/** One quiet line that unfolds into the entry's whole text. */
function Aside({ row, session, label, preview }: Omit<RowProps, 'run'> & { label: string; preview?: string }): VNode {
  const summary = (
    <>
      <span class="label">{label}</span>
      {preview && <span class="truncate faint">{preview}</span>}
    </>
  )
  return (
    <Fold id={`row-${row.index}`} class="aside" summary={summary}>
      {row.kind === 'assistant' && row.state === 'streaming' ? (
        <p class="plain">{row.reasoning}</p>
      ) : (
        <Detail row={row} session={session} />
      )}
    </Fold>
  )
}

function Command({ row: { line, state, text } }: { row: CommandEntry }): VNode {
  return (
    <div class="command-run">
      <code>{line}</code>
      {text && (
        <p class={state === 'failed' ? 'plain bad' : 'plain'}>
          <Highlighted code={text} language={/^\/diff\b/.test(line) ? 'diff' : undefined} />
        </p>
      )}
    </div>
  )
}

function TurnEnd({ row, session, run }: RowProps<TurnEndEntry>): VNode {
  const turn = session.turns.findLast((candidate) => candidate.turn === row.turn)
  const { kind } = row.reason
  const facts = turn ? [turn.durationMs !== undefined && formatDuration(turn.durationMs), describeSpend(turn, t)] : []
  return (
    <>
      {kind === 'error' && <p class="banner bad plain">{describeTurnEnd(row.reason, t)}</p>}
      <p class="turn-end">
        {kind !== 'completed' && kind !== 'error' && <span class="warn">{describeTurnEnd(row.reason, t)}</span>}
        <span>{facts.filter(Boolean).join(' · ')}</span>
        {Boolean(turn?.callCount) && (
          <a class="link" href={hrefOf({ tab: 'changes', id: session.id, item: String(row.turn) })}>
            {t('Review this turn')}
          </a>
        )}
        <button class="link on-hover" onClick={() => run(() => fork(session.id, row.turn))}>
          {t('Fork from here')}
        </button>
      </p>
    </>
  )
}
