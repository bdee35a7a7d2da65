import { diffLines, type CardDiff, type DiffLine } from '@dsh-keel/dsh-session-view'
import { renderOutput, type StyledLine } from '@dsh-keel/dsh-styled-text'
import type { ComponentChild, VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import { t } from '../text.ts'
import { Highlighted, highlightOnDemand, renderLine, StyledText, useHighlighter } from './styled.tsx'

const SIGNS = { same: ' ', added: '+', removed: '−', gap: ' ' }
/** The diff of a generated file can be long enough to stall the page. */
const FIRST_DIFF_LINES = 1000

/** Text exactly as it is. It can take the focus, so that a keyboard can scroll it. */
export function Code({ text, language, class: name = '' }: { text: string; language?: string; class?: string }): VNode {
  return (
    <pre class={`code ${name}`} tabIndex={0}>
      <Highlighted code={text} language={language} />
    </pre>
  )
}

/** What a command printed, with its colours, and its progress bars as they ended. */
export function CommandOutput({ text }: { text: string }): VNode {
  return <OutputLines lines={useMemo(() => renderOutput(text), [text])} />
}

export function OutputLines({ lines }: { lines: readonly StyledLine[] }): VNode {
  return (
    <pre class="code output" tabIndex={0}>
      <StyledText lines={lines} />
    </pre>
  )
}

export function FileDiffs({ diffs }: { diffs: readonly CardDiff[] }): VNode {
  return (
    <>
      {diffs.map((diff) => (
        <FileDiff diff={diff} />
      ))}
    </>
  )
}

function FileDiff({ diff: { path, oldText, newText, line } }: { diff: CardDiff }): VNode {
  const lines = useMemo(() => diffLines({ oldText, newText, line }), [oldText, newText, line])
  const highlight = useHighlighter(true)
  const [before, after] = useMemo(
    () => [oldText ?? '', newText].map((text) => highlight && highlightOnDemand(text, (part) => highlight(part, path))),
    [highlight, oldText, newText, path],
  )
  // An excerpt may begin inside a string, whose end would then look like a start. So each of its lines stands alone.
  const isExcerpt = line !== 1 && oldText !== null
  const draw = (each: DiffLine): ComponentChild => {
    const side = each.kind === 'removed' ? before : after
    const styled = isExcerpt ? highlight?.(each.text, path)[0] : side?.(each.line! - (line ?? 1))
    return styled ? renderLine(styled) : each.text
  }
  return useMemo(
    () => <Diff title={path} lines={lines} numbered={line !== undefined || oldText === null} render={draw} />,
    [lines, before],
  )
}

interface DiffProps {
  title: string
  lines: readonly DiffLine[]
  numbered?: boolean
  render?(line: DiffLine): ComponentChild
}

export function Diff({ title, lines, numbered, render = ({ text }) => text }: DiffProps): VNode {
  const [limit, setLimit] = useState(FIRST_DIFF_LINES)
  const total = (kind: DiffLine['kind']): number => lines.filter((line) => line.kind === kind).length
  return (
    <figure class="diff">
      <figcaption>
        <span>{title}</span>
        <span class="good">+{total('added')}</span>
        <span class="bad">−{total('removed')}</span>
      </figcaption>
      <div tabIndex={0}>
        {lines.slice(0, limit).map(({ kind, text, line }) => (
          <div class={kind}>
            {numbered && <span class="number">{line}</span>}
            <span class="sign">{SIGNS[kind]}</span>
            <span>
              {kind === 'gap' ? t('{n} unchanged lines', { n: parseInt(text) }) : render({ kind, text, line })}
            </span>
          </div>
        ))}
      </div>
      {lines.length > limit && (
        <button class="chip" onClick={() => setLimit(Infinity)}>
          {t('Show all {n} lines', { n: lines.length })}
        </button>
      )}
    </figure>
  )
}
