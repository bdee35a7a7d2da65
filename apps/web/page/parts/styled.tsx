import type { StyledLine } from '@dsh-keel/dsh-styled-text'
import type { ComponentChild, VNode } from 'preact'
import { useEffect, useMemo, useState } from 'preact/hooks'

type Highlighter = typeof import('@dsh-keel/dsh-styled-text/highlight')

let highlighter: Highlighter | undefined

/** The code's lines with their styles. It is undefined without a language, and until the library has loaded. */
export function useHighlighted(code: string, language: string | undefined): StyledLine[] | undefined {
  const [loaded, setLoaded] = useState(highlighter)
  useEffect(() => {
    if (!language || loaded) return
    // If it cannot be loaded, the code stays plain.
    import('@dsh-keel/dsh-styled-text/highlight').then(
      (module) => setLoaded((highlighter = module)),
      () => {},
    )
  }, [language])
  return useMemo(() => (language ? loaded?.highlight(code, language) : undefined), [loaded, code, language])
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
  const lines = useHighlighted(code, language)
  return lines ? <StyledText lines={lines} /> : <>{code}</>
}
