import { decodeHTMLStrict } from 'entities/decode'
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked'
import { h, type ComponentChild, type VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import { t } from '../text.ts'
import { Highlighted } from './styled.tsx'

/** A streaming answer is tokenized again for each update, so longer text is shown as it is. */
const MAX_MARKDOWN_CHARS = 100_000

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
      return token.tokens ? renderAll(token.tokens) : token.escaped ? token.text : decodeEntities(token.text)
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
      return <CodeBlock text={token.text} language={token.lang?.split(/\s/)[0]} />
    case 'list':
      return token.ordered ? (
        <ol start={Number(token.start)}>{token.items.map(renderItem)}</ol>
      ) : (
        <ul>{token.items.map(renderItem)}</ul>
      )
    case 'table':
      return renderTable(token)
    case 'link':
      return renderLink(token.autolink ? token.href : decodeEntities(token.href), renderAll(token.tokens))
    case 'image':
      return renderLink(decodeEntities(token.href), t('[image: {name}]', { name: wordsOf(token.tokens) || token.href }))
    case 'html':
      // A table's cell has no other way to break a line.
      if (/^<br\s*\/?>\s*$/i.test(token.raw)) return <br />
      return token.block ? <p class="plain">{token.raw.trimEnd()}</p> : token.raw
    default:
      return token.raw
  }
}

/** HTML reads a number of any length as an entity, and Markdown does not. */
function decodeEntities(text: string): string {
  return text.replace(/&(?:\w+|#\d{1,7}|#x[\da-f]{1,6});/gi, (entity) => decodeHTMLStrict(entity))
}

/** The text without its marks. */
function wordsOf(tokens: readonly Token[]): string {
  return tokens
    .map((token) =>
      'tokens' in token && token.tokens ? wordsOf(token.tokens) : decodeEntities('text' in token ? token.text : ' '),
    )
    .join('')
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
function renderLink(href: string, label: ComponentChild): VNode {
  if (!/^https?:\/\//i.test(href)) return <span title={href}>{label}</span>
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  )
}

function CodeBlock({ text, language }: { text: string; language: string | undefined }): VNode {
  const [label, setLabel] = useState(t('Copy'))
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => setLabel(t('Copied')),
      () => setLabel(t('Cannot copy')),
    )
  return (
    <div class="code-block" onMouseLeave={() => setLabel(t('Copy'))}>
      <pre tabIndex={0}>
        <Highlighted code={text} language={language} />
      </pre>
      <button class="button" onClick={copy}>
        {label}
      </button>
    </div>
  )
}
