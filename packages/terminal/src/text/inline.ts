import { Lexer, type MarkedToken, type Token } from 'marked'
import { span, type Span, type Style } from './line.ts'

/** Renders the inline Markdown of one line: emphasis, code and links. HTML stays as it was written. */
export function renderInline(text: string, ...styles: Style[]): Span[] {
  return renderTokens(Lexer.lexInline(text), styles)
}

function renderTokens(tokens: readonly Token[], styles: Style[]): Span[] {
  return (tokens as MarkedToken[]).flatMap((token) => {
    switch (token.type) {
      case 'strong':
        // Among programmers this is `__init__` far more often than bold text.
        if (token.raw.startsWith('__')) return span(token.raw, ...styles)
        return renderTokens(token.tokens, [...styles, 'bold'])
      case 'em':
        return renderTokens(token.tokens, [...styles, 'italic'])
      case 'codespan':
        return span(token.text, ...styles, 'cyan')
      case 'escape':
        return span(token.text, ...styles)
      case 'link':
        // The address is always shown, so that a label cannot disguise it.
        if (token.raw === token.text || token.href === token.text) return span(token.text, ...styles, 'underline')
        return [...renderTokens(token.tokens, [...styles, 'underline']), span(` (${token.href})`, 'dim')]
      case 'text':
        // CommonMark refuses bold text that ends in punctuation and touches the next word, as is usual in Chinese.
        return token.raw
          .split(/\*\*([^\s*][^*]*[^\s*])\*\*/)
          .map((part, index) => span(part, ...styles, ...(index % 2 ? ['bold' as const] : [])))
      default:
        return span(token.raw, ...styles)
    }
  })
}
