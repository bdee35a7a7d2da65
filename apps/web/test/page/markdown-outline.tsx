// This runs in the browser. It gives what the page draws for some Markdown and what the specification expects in one form.
import { render } from 'preact'
import { Markdown } from '../../page/parts/markdown.tsx'

const BLOCKS = /\s*(<\/?(?:p|h\d|ul|ol|li|blockquote|hr|br|table|thead|tbody|tr|th|td|pre)\b[^>]*>)\s*/g

export function drawn(text: string): string {
  const root = document.createElement('div')
  render(<Markdown text={text} />, root)
  return tidy(outline(root))
}

/** The page differs on purpose: headings start at the second level, and an image is a link. */
export function expected(html: string): string {
  const { body } = new DOMParser().parseFromString(html, 'text/html')
  for (const image of body.querySelectorAll('img')) {
    const link = Object.assign(document.createElement('a'), {
      textContent: `[image: ${image.alt || image.getAttribute('src')}]`,
    })
    link.setAttribute('href', image.getAttribute('src')!)
    image.replaceWith(link)
  }
  for (const box of body.querySelectorAll('input')) box.replaceWith(box.checked ? '☑' : '☐')
  return tidy(outline(body)).replace(/(?<=<\/?h)[1-5](?=>)/g, (level) => String(Number(level) + 1))
}

function outline(node: Node): string {
  if (!(node instanceof HTMLElement)) return node.textContent!.replaceAll('<', '&lt;')
  const { localName: tag, textContent } = node
  const inside = [...node.childNodes].map(outline).join('')
  if (tag === 'button' || (tag === 'tbody' && !inside)) return ''
  if (tag === 'div' || tag === 'body') return inside
  if (tag === 'pre') return `<pre>${JSON.stringify(textContent!.replace(/\n+$/, ''))}</pre>`
  // An address that is not of the web is shown on hover, and is no link.
  if (tag === 'a' || tag === 'span') return `<a ${decoded(node.getAttribute('href') ?? node.title)}>${inside}</a>`
  const detail =
    node instanceof HTMLOListElement
      ? node.start
      : /^t[hd]$/.test(tag) && (node.getAttribute('align') ?? node.className)
  return `<${tag}${detail || detail === 0 ? ` ${detail}` : ''}>${inside}</${tag}>`
}

function decoded(address: string): string {
  return address.replace(/(?:%[\dA-F]{2})+/gi, decodeURIComponent)
}

function tidy(text: string): string {
  return text
    .replace(BLOCKS, '$1')
    .replace(/[ \t]*\n[ \t]*/g, '\n')
    .trim()
}
