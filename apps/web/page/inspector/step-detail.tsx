import type { LoggedRequest } from '@dsh-keel/dsh-session-view/inspect'
import {
  describeCacheBreak,
  describeRetry,
  describeSpend,
  describeTurnEnd,
  type StepView,
} from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { StepDetail } from '../../src/protocol.ts'
import { download, sessionPath } from '../api.ts'
import { useAction, useFetched } from '../hooks.ts'
import { Code, Diff } from '../parts/code.tsx'
import { Fold } from '../parts/fold.tsx'
import { Failure, Unfetched } from '../parts/notices.tsx'
import { t } from '../text.ts'
import { durationOf, Facts } from './facts.tsx'
import type { StepFacts } from './lanes.ts'
import { Messages } from './messages.tsx'

const PAGE_SIZE = 50

export function StepDetailView({ id, facts: { step, retries, error } }: { id: string; facts: StepFacts }): VNode {
  const [whole, setWhole] = useState(false)
  const saving = useAction()
  const path = sessionPath(id, `/steps/${step.index}`)
  const facts = {
    [t('Model')]: step.model,
    [t('First token')]: durationOf(step.firstTokenMs),
    [t('Reply')]: durationOf(step.replyMs),
    [t('Tokens')]: describeSpend(step, t),
  }
  const save = (): void => saving.run(() => download(`${path}/request`, `request-${step.turn}.${step.step}.json`))
  return (
    <>
      <h2>{t('Turn {turn}, step {step}', { turn: step.turn, step: step.step })}</h2>
      <Facts facts={facts} />
      {retries.map((retry) => (
        <p class="banner warn">{describeRetry(retry, t)}</p>
      ))}
      {error && <p class="banner bad plain">{describeTurnEnd(error, t)}</p>}
      {step.cacheBreaks.length > 0 && (
        <p class="banner warn">
          {t('The cached prefix broke here: {causes}.', {
            causes: step.cacheBreaks.map((each) => describeCacheBreak(each, t)).join('; '),
          })}
        </p>
      )}
      <div class="toolbar">
        <div class="tabs">
          <button aria-pressed={!whole} onClick={() => setWhole(false)}>
            {t('What changed')}
          </button>
          <button aria-pressed={whole} onClick={() => setWhole(true)}>
            {t('Whole request')}
          </button>
        </div>
        <button class="link" onClick={save}>
          {t('Save as JSON')}
        </button>
      </div>
      {saving.error && <Failure message={saving.error} onDismiss={saving.dismiss} />}
      <Request key={path} path={path} step={step} whole={whole} />
    </>
  )
}

function Request({ path, step, whole }: { path: string; step: StepView; whole: boolean }): VNode {
  const { value, error } = useFetched<StepDetail>(path, { version: step.replyMs })
  if (!value) return <Unfetched error={error} label={t('Rebuilding the request…')} />
  return whole ? <Whole path={path} detail={value} /> : <Changes detail={value} isFirst={step.index === 0} />
}

function Changes({ detail: { diff, tools, messageCount }, isFirst }: { detail: StepDetail; isFirst: boolean }): VNode {
  const samePrefix = diff.system.length + diff.tools.length === 0
  const shared = { n: diff.sharedPrefix, all: messageCount }
  const listed = (shown: number, total: number): string =>
    shown < total ? t(', the first {shown} shown', { shown }) : ''
  return (
    <>
      <p class="hint">
        {isFirst
          ? t(
              'This is the first request, so all of it is new: the system prompt, {n} {n|tool|tools} and these messages.',
              { n: tools.length },
            )
          : diff.sharedPrefix === 0
            ? t('The history differs from the step before, from its first message on.')
            : samePrefix
              ? t(
                  'The system prompt, the tools and the first {n} {n|message|messages} of {all} are as in the step before.',
                  shared,
                )
              : t('The first {n} {n|message|messages} of {all} are as in the step before.', shared)}
      </p>
      {!isFirst && <PrefixChanges diff={diff} />}
      {diff.removedCount > 0 && (
        <h3>
          {t('{n} {n|message|messages} removed', { n: diff.removedCount })}
          {listed(diff.removed.length, diff.removedCount)}
        </h3>
      )}
      <Messages messages={diff.removed} tone="removed" />
      <h3>
        {t('{n} {n|message|messages} added', { n: diff.addedCount })}
        {listed(diff.added.length, diff.addedCount)}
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
      {settings.length > 0 && <Diff title={t('Settings')} lines={settings} />}
      {system.length > 0 && <Diff title={t('System prompt')} lines={system} />}
      {tools.map(({ name, change, lines }) => (
        <Diff
          title={t('Tool {name} ({change})', {
            name,
            change: { added: t('added'), removed: t('removed'), changed: t('changed') }[change],
          })}
          lines={lines}
        />
      ))}
    </>
  )
}

function Whole({ path, detail: { config, system, tools, messageCount } }: { path: string; detail: StepDetail }): VNode {
  const [from, setFrom] = useState(0)
  const to = Math.min(messageCount, from + PAGE_SIZE)
  const page = useFetched<LoggedRequest>(`${path}/request?from=${from}&to=${to}`)
  const lastPage = Math.floor((messageCount - 1) / PAGE_SIZE) * PAGE_SIZE
  const pages = {
    [t('First')]: 0,
    [t('Earlier')]: Math.max(0, from - PAGE_SIZE),
    [t('Later')]: Math.min(lastPage, to),
    [t('Last')]: lastPage,
  }
  return (
    <>
      <Fold summary={t('Settings')}>
        <Code text={JSON.stringify(config, null, 2)} />
      </Fold>
      <Fold summary={t('System prompt ({n} {n|character|characters})', { n: system.length })}>
        <Code text={system} />
      </Fold>
      <Fold summary={t('{n} {n|tool|tools}', { n: tools.length })}>
        {tools.map((tool) => (
          <Fold summary={<code>{tool.name}</code>}>
            <Code text={JSON.stringify(tool, null, 2)} />
          </Fold>
        ))}
      </Fold>
      <div class="toolbar">
        <h3>
          {lastPage > 0
            ? t('Messages {from} to {to} of {n}', { from: from + 1, to, n: messageCount })
            : t('{n} {n|message|messages}', { n: messageCount })}
        </h3>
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
