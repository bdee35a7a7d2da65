import { count } from '@dsh-keel/dsh-common/text'
import type { LoggedRequest } from '@dsh-keel/dsh-session-view/inspect'
import { describeCacheBreak, describeSpend, type StepView } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { StepDetail } from '../../src/protocol.ts'
import { download, sessionPath } from '../api.ts'
import { useAction, useFetched } from '../hooks.ts'
import { Code, Diff } from '../parts/code.tsx'
import { Fold } from '../parts/fold.tsx'
import { Failure } from '../parts/notices.tsx'
import { durationOf, Facts } from './facts.tsx'
import { Messages } from './messages.tsx'

const PAGE_SIZE = 50

export function StepDetailView({ id, step }: { id: string; step: StepView }): VNode {
  const [whole, setWhole] = useState(false)
  const saving = useAction()
  const path = sessionPath(id, `/steps/${step.index}`)
  const facts = {
    Model: step.model,
    'First token': durationOf(step.firstTokenMs),
    Reply: durationOf(step.replyMs),
    Tokens: describeSpend(step),
  }
  const save = (): void => saving.run(() => download(`${path}/request`, `request-${step.turn}.${step.step}.json`))
  return (
    <>
      <h2>
        Turn {step.turn}, step {step.step}
      </h2>
      <Facts facts={facts} />
      {step.cacheBreaks.length > 0 && (
        <p class="banner warn">The cached prefix broke here: {step.cacheBreaks.map(describeCacheBreak).join('; ')}.</p>
      )}
      <div class="toolbar">
        <div class="tabs">
          <button aria-pressed={!whole} onClick={() => setWhole(false)}>
            What changed
          </button>
          <button aria-pressed={whole} onClick={() => setWhole(true)}>
            Whole request
          </button>
        </div>
        <button class="link" onClick={save}>
          Save as JSON
        </button>
      </div>
      {saving.error && <Failure message={saving.error} onDismiss={saving.dismiss} />}
      <Request key={path} path={path} step={step} whole={whole} />
    </>
  )
}

function Request({ path, step, whole }: { path: string; step: StepView; whole: boolean }): VNode {
  const { value, error } = useFetched<StepDetail>(path, { version: step.replyMs })
  if (!value) return error ? <Failure message={error.message} /> : <p class="hint">Rebuilding the request…</p>
  return whole ? <Whole path={path} detail={value} /> : <Changes detail={value} isFirst={step.index === 0} />
}

function Changes({ detail: { diff, tools, messageCount }, isFirst }: { detail: StepDetail; isFirst: boolean }): VNode {
  const samePrefix = diff.system.length + diff.tools.length === 0
  const listed = (shown: number, total: number): string => (shown < total ? `, the first ${shown} shown` : '')
  return (
    <>
      <p class="hint">
        {isFirst
          ? `This is the first request, so all of it is new: the system prompt, ${count(tools.length, 'tool')} and these messages.`
          : diff.sharedPrefix === 0
            ? 'The history differs from the step before, from its first message on.'
            : `${samePrefix ? 'The system prompt, the tools and the' : 'The'} first ${count(diff.sharedPrefix, 'message')} of ${messageCount} are as in the step before.`}
      </p>
      {!isFirst && <PrefixChanges diff={diff} />}
      {diff.removedCount > 0 && (
        <h3>
          {count(diff.removedCount, 'message')} removed{listed(diff.removed.length, diff.removedCount)}
        </h3>
      )}
      <Messages messages={diff.removed} tone="removed" />
      <h3>
        {count(diff.addedCount, 'message')} added{listed(diff.added.length, diff.addedCount)}
      </h3>
      <Messages messages={diff.added} tone="added" />
    </>
  )
}

function PrefixChanges({ diff: { config, system, tools } }: Pick<StepDetail, 'diff'>): VNode {
  const settings = config.flatMap(({ key, before, after }) =>
    (
      [
        ['removed', before],
        ['added', after],
      ] as const
    ).flatMap(([kind, value]) => (value === undefined ? [] : [{ kind, text: `${key}: ${JSON.stringify(value)}` }])),
  )
  return (
    <>
      {settings.length > 0 && <Diff title="Settings" lines={settings} />}
      {system.length > 0 && <Diff title="System prompt" lines={system} />}
      {tools.map(({ name, change, lines }) => (
        <Diff title={`Tool ${name} (${change})`} lines={lines} />
      ))}
    </>
  )
}

function Whole({ path, detail: { config, system, tools, messageCount } }: { path: string; detail: StepDetail }): VNode {
  const [from, setFrom] = useState(0)
  const to = Math.min(messageCount, from + PAGE_SIZE)
  const page = useFetched<LoggedRequest>(`${path}/request?from=${from}&to=${to}`)
  const lastPage = Math.floor((messageCount - 1) / PAGE_SIZE) * PAGE_SIZE
  const pages = { First: 0, Earlier: Math.max(0, from - PAGE_SIZE), Later: Math.min(lastPage, to), Last: lastPage }
  return (
    <>
      <Fold summary="Settings">
        <Code text={JSON.stringify(config, null, 2)} />
      </Fold>
      <Fold summary={`System prompt (${count(system.length, 'character')})`}>
        <Code text={system} />
      </Fold>
      <Fold summary={count(tools.length, 'tool')}>
        {tools.map((tool) => (
          <Fold summary={<code>{tool.name}</code>}>
            <Code text={JSON.stringify(tool, null, 2)} />
          </Fold>
        ))}
      </Fold>
      <div class="toolbar">
        <h3>{lastPage > 0 ? `Messages ${from + 1} to ${to} of ${messageCount}` : count(messageCount, 'message')}</h3>
        {lastPage > 0 &&
          Object.entries(pages).map(([label, start]) => (
            <button class="link" disabled={start === from} onClick={() => setFrom(start)}>
              {label}
            </button>
          ))}
      </div>
      {page.error && <Failure message={page.error.message} />}
      <Messages messages={page.value?.messages ?? []} />
    </>
  )
}
