// Syntax highlighting. The library is large, so load this module with `await import()` when code is first shown.
import hljs from 'highlight.js/lib/common'
import type { StyledLine, TextStyle } from './types.ts'

/** Longer code is left plain, which bounds the time that one call takes. */
const MAX_CHARS = 50_000
const MAX_LINE_CHARS = 1000

const SCOPES: [TextStyle, string][] = [
  ['magenta', 'keyword selector-tag template-tag doctag'],
  ['green', 'string regexp addition'],
  ['red', 'deletion'],
  ['yellow', 'number literal symbol bullet'],
  ['blue', 'title name section selector-id selector-class'],
  ['cyan', 'type built_in attr attribute variable meta link'],
  ['dim', 'comment quote'],
]
const STYLE_OF = new Map(SCOPES.flatMap(([style, scopes]) => scopes.split(' ').map((scope) => [scope, style] as const)))
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#x27;': "'" }

/**
 * One styled line for each line of `code`, with the same text. Code in an unknown language comes back plain.
 * @param language A name such as `python` or `ts`, or the path of a file.
 */
export function highlight(code: string, language: string): StyledLine[] {
  const name = language
    .toLowerCase()
    .split(/[./\\]/)
    .at(-1)!
  const plain = code.split('\n')
  if (!hljs.getLanguage(name) || code.length > MAX_CHARS || plain.some(({ length }) => length > MAX_LINE_CHARS))
    return plain.map((text) => [{ text, styles: [] }])

  // The library's only public output is HTML, which has nothing but spans and escaped text.
  const { value: html } = hljs.highlight(code, { language: name, ignoreIllegals: true })
  const lines: StyledLine[] = [[]]
  const open: (readonly TextStyle[])[] = [[]]
  for (const [token, scope] of html.matchAll(/<span class="(?:hljs-)?([\w-]*)[^>]*>|<\/span>|[^<]+/g)) {
    if (scope !== undefined) {
      const style = STYLE_OF.get(scope)
      open.push(style ? [style] : scope === 'subst' ? [] : open.at(-1)!)
    } else if (token === '</span>') open.pop()
    else {
      const parts = token.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity).split('\n')
      for (const [index, text] of parts.entries()) {
        if (index > 0) lines.push([])
        if (text) lines.at(-1)!.push({ text, styles: open.at(-1)! })
      }
    }
  }
  return lines
}
