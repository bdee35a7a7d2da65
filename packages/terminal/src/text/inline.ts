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
      default:
        return span(token.raw, ...styles)
    }
  })
}
