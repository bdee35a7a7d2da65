import type { StyledLine } from '@dsh-keel/dsh-styled-text'
import type { ComponentChild, VNode } from 'preact'
import { useEffect, useMemo, useState } from 'preact/hooks'

type Highlighter = typeof import('@dsh-keel/dsh-styled-text/highlight')

/** A long file is highlighted in parts of at least this many lines. */
const PART_LINES = 300

let highlighter: Highlighter | undefined

/** The function that highlights. It is undefined until it `isNeeded` and its library has loaded. */
export function useHighlighter(isNeeded: boolean): Highlighter['highlight'] | undefined {
  const [loaded, setLoaded] = useState(highlighter)
  useEffect(() => {
    if (!isNeeded || loaded) return
    // If it cannot be loaded, the code stays plain.
    import('@dsh-keel/dsh-styled-text/highlight').then(
      (module) => setLoaded((highlighter = module)),
      () => {},
    )
  }, [isNeeded])
  return loaded?.highlight
}

/**
 * Gives a file's styled lines by their index, and highlights only the parts that are asked for. A part begins with an
 * unindented line after a blank one, since any other line may well be the middle of a string or a comment.
 */
export function highlightOnDemand(
  text: string,
  highlight: (part: string) => StyledLine[],
): (index: number) => StyledLine | undefined {
  const lines = text.split(/\r?\n/)
  const starts = [0]
  for (const [index, line] of lines.entries()) {
    if (index - starts.at(-1)! >= PART_LINES && !lines[index - 1] && /^\S/.test(line)) starts.push(index)
  }
  const parts: StyledLine[][] = []
  return (index) => {
    const place = starts.findLastIndex((start) => start <= index)
    parts[place] ??= highlight(lines.slice(starts[place], starts[place + 1]).join('\n'))
    return parts[place][index - starts[place]!]
  }
}

export function renderLine(line: StyledLine): ComponentChild[] {
  return line.map(({ text, styles }) =>
    styles.length > 0 ? <span class={styles.map((style) => `ink-${style}`).join(' ')}>{text}</span> : text,
  )
}

export function StyledText({ lines }: { lines: readonly StyledLine[] }): VNode {
  return <>{lines.map((line, place) => [place > 0 && '\n', renderLine(line)])}</>
}

export function Highlighted({ code, language }: { code: string; language: string | undefined }): VNode {
  const highlight = useHighlighter(Boolean(language))
  const lines = useMemo(() => (language ? highlight?.(code, language) : undefined), [highlight, code, language])
  return lines ? <StyledText lines={lines} /> : <>{code}</>
}
