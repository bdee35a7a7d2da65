import { diffLines, parseArguments, type CardDiff, type DiffLine } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'

const SIGNS = { same: ' ', added: '+', removed: '−', gap: ' ' }

/** Text exactly as it is. It can take the focus, so that a keyboard can scroll it. */
export function Code({ text, class: name = '' }: { text: string; class?: string }): VNode {
  return (
    <pre class={`code ${name}`} tabIndex={0}>
      {text}
    </pre>
  )
}

export function prettyArguments(text: string): string {
  const args = parseArguments(text)
  return typeof args === 'string' ? text : JSON.stringify(args, null, 2)
}

export function FileDiffs({ diffs }: { diffs: readonly CardDiff[] }): VNode {
  const hunks = useMemo(() => diffs.map((diff) => diffLines(diff)), [diffs])
  return (
    <>
      {diffs.map(({ path, line, oldText }, place) => (
        <Diff title={path} lines={hunks[place]!} numbered={line !== undefined || oldText === null} />
      ))}
    </>
  )
}

export function Diff({
  title,
  lines,
  numbered,
}: {
  title: string
  lines: readonly DiffLine[]
  numbered?: boolean
}): VNode {
  const total = (kind: DiffLine['kind']): number => lines.filter((line) => line.kind === kind).length
  return (
    <figure class="diff">
      <figcaption>
        <span>{title}</span>
        <span class="good">+{total('added')}</span>
        <span class="bad">−{total('removed')}</span>
      </figcaption>
      <div tabIndex={0}>
        {lines.map(({ kind, text, line }) => (
          <div class={kind}>
            {numbered && <span class="number">{line}</span>}
            <span class="sign">{SIGNS[kind]}</span>
            <span>{text}</span>
          </div>
        ))}
      </div>
    </figure>
  )
}
