import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked'
import { h, type ComponentChild, type VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'

/** A streaming answer is tokenized again for each update, so longer text is shown as it is. */
const MAX_MARKDOWN_CHARS = 100_000
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: '\u00a0' }

/** Turns tokens into elements. No part of the text is ever parsed as HTML, and nothing is loaded. */
export function Markdown({ text }: { text: string }): VNode {
  return useMemo(() => {
    try {
      if (text.length <= MAX_MARKDOWN_CHARS)
        return <div class="markdown">{renderAll(Lexer.lex(text, { gfm: true }))}</div>
    } catch {
      // Nested too deeply.
    }
    return <div class="plain">{text}</div>
  }, [text])
}

function renderAll(tokens: readonly Token[] = []): ComponentChild[] {
  return tokens.map((token) => renderToken(token as MarkedToken))
}

function renderToken(token: MarkedToken): ComponentChild {
  switch (token.type) {
    case 'space':
    case 'def':
      return null
    case 'text':
      return token.tokens ? renderAll(token.tokens) : decodeEntities(token.text)
    case 'escape':
      return token.text
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ '
    case 'paragraph':
      return <p>{renderAll(token.tokens)}</p>
    case 'heading':
      return h(`h${Math.min(6, token.depth + 1)}`, null, renderAll(token.tokens))
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, null, renderAll(token.tokens))
    case 'br':
    case 'hr':
      return h(token.type, null)
    case 'codespan':
      return <code>{token.text}</code>
    case 'code':
      return <CodeBlock text={token.text} />
    case 'list':
      return token.ordered ? (
        <ol start={token.start || 1}>{token.items.map(renderItem)}</ol>
      ) : (
        <ul>{token.items.map(renderItem)}</ul>
      )
    case 'table':
      return renderTable(token)
    case 'link':
      return renderLink(token.href, renderAll(token.tokens))
    case 'image':
      return renderLink(token.href, `[image: ${token.text || token.href}]`)
    case 'html':
      return token.block ? <p class="plain">{token.raw.trimEnd()}</p> : token.raw
    default:
      return token.raw
  }
}

function renderItem({ task, tokens }: Tokens.ListItem): VNode {
  return <li class={task ? 'task' : undefined}>{renderAll(tokens)}</li>
}

function renderTable({ header, rows }: Tokens.Table): VNode {
  const renderRow = (cells: Tokens.TableCell[], tag: 'th' | 'td'): VNode => (
    <tr>{cells.map(({ align, tokens }) => h(tag, { class: align ?? undefined }, renderAll(tokens)))}</tr>
  )
  return (
    <div class="table" tabIndex={0}>
      <table>
        <thead>{renderRow(header, 'th')}</thead>
        <tbody>{rows.map((cells) => renderRow(cells, 'td'))}</tbody>
      </table>
    </div>
  )
}

/** Only a web address becomes a link, and its target shows on hover whatever the label says. */
function renderLink(target: string, label: ComponentChild): VNode {
  const href = decodeEntities(target)
  if (!/^https?:\/\//i.test(href)) return <span title={href}>{label}</span>
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  )
}

function CodeBlock({ text }: { text: string }): VNode {
  const [label, setLabel] = useState('Copy')
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => setLabel('Copied'),
      () => setLabel('Cannot copy'),
    )
  return (
    <div class="code-block" onMouseLeave={() => setLabel('Copy')}>
      <pre tabIndex={0}>{text}</pre>
      <button class="button" onClick={copy}>
        {label}
      </button>
    </div>
  )
}

function decodeEntities(text: string): string {
  return text.replace(
    /&(?:(amp|lt|gt|quot|apos|nbsp)|#(\d{1,6}|x[\da-f]{1,5}));/g,
    (_all, name?: string, number?: string) => (name ? ENTITIES[name]! : String.fromCodePoint(Number(`0${number}`))),
  )
}
