// Runs in a worker thread, and turns one HTML page into Markdown.
const { parentPort, workerData } = require('node:worker_threads')
const { Parser } = require('htmlparser2')
const TurndownService = require('turndown')

const MAX_DEPTH = 1000
const UNREADABLE = new Set('script style noscript template svg canvas iframe title'.split(' '))

/** Finds the title and the base of links. It builds no tree, so it can refuse a page before the tree gets costly. */
function scan(html) {
  const found = { title: '', base: undefined }
  let depth = 0
  let isInTitle = false
  const parser = new Parser({
    onopentag(name, attributes) {
      if (++depth > MAX_DEPTH) throw new Error(`its elements are nested more than ${MAX_DEPTH} deep`)
      if (name === 'base') found.base ??= attributes.href
      isInTitle = name === 'title' && !found.title
    },
    ontext: (text) => isInTitle && (found.title += text),
    onclosetag() {
      depth--
      isInTitle = false
    },
  })
  parser.end(html)
  return found
}

function convert(html, url) {
  const { title, base = url } = scan(html)
  const baseUrl = URL.parse(base, url) ?? url
  const webAddress = (text) => {
    const target = text && URL.parse(text, baseUrl)
    return target && /^(?:https?|mailto):$/.test(target.protocol) ? target.href.replace(/[()]/g, '\\$&') : undefined
  }
  const turndown = new TurndownService({ headingStyle: 'atx', bulletListMarker: '-', hr: '---' })
  // A model copies names such as `__init__` from the text, and backslashes would get in its way.
  turndown.escape = (text) => text
  // Turndown has no rules of its own for tables.
  turndown.addRule('cell', {
    filter: ['td', 'th'],
    replacement: (text, cell) => (isGrid(cell) ? asCell(text) : `\n\n${text}\n\n`),
  })
  turndown.addRule('row', { filter: 'tr', replacement: (text, row) => (isGrid(row) ? asRow(text, row) : text) })
  turndown.addRule('rows', { filter: ['thead', 'tbody', 'tfoot'], replacement: (text) => text })
  turndown.addRule('table', { filter: ['table', 'caption'], replacement: (text) => `\n\n${text}\n\n` })
  turndown.addRule('link', {
    filter: 'a',
    replacement(text, link) {
      const href = link.getAttribute('href')
      // A link within the page leads to nothing new, and a sign such as ¶ is only a heading's anchor.
      if (href?.startsWith('#')) return /^[#¶§]$/.test(text.trim()) ? '' : text
      const target = webAddress(href)
      return target && text.trim() ? `[${text.replace(/\s+/g, ' ').trim()}](${target})` : text
    },
  })
  turndown.addRule('image', {
    filter: 'img',
    replacement(_text, image) {
      const [alt, target] = [image.getAttribute('alt')?.trim(), webAddress(image.getAttribute('src'))]
      return alt && target ? `![${alt}](${target})` : (alt ?? '')
    },
  })
  turndown.addRule('code', { filter: 'pre', replacement: (_text, block) => asCodeBlock(block) })
  turndown.addRule('unreadable', { filter: (node) => UNREADABLE.has(node.localName), replacement: () => '' })

  const markdown = turndown
    .turndown(html)
    .replace(/\n\n(?: +\n\n)+/g, '\n\n')
    .trim()
  const heading = title.replace(/\s+/g, ' ').trim()
  return heading && !markdown.startsWith('# ') ? `# ${heading}\n\n${markdown}` : markdown
}

const grids = new WeakMap()

/** Whether a row or cell is in a table of data, and not in one that lays out the page. */
function isGrid(node) {
  const table = node.closest('table')
  if (!grids.has(table)) grids.set(table, !table.querySelector('table, pre, h1, h2, h3'))
  return grids.get(table)
}

function asCell(text) {
  return ` ${text.replace(/\s+/g, ' ').trim().replaceAll('|', '\\|')} |`
}

function asRow(cells, row) {
  const isFirst = !row.previousElementSibling && row.closest('table').querySelector('tr') === row
  return `\n|${cells}${isFirst ? `\n|${' --- |'.repeat(row.children.length)}` : ''}\n`
}

function asCodeBlock(block) {
  // Some highlighters end each line with an element in place of a line break.
  for (const lineBreak of Array.from(block.querySelectorAll('br'))) lineBreak.textContent = '\n'
  const code = block.textContent.trimEnd()
  const language = /\blang(?:uage)?-([\w+#-]+)/.exec(`${block.className} ${block.firstElementChild?.className}`)?.[1]
  const fence = '`'.repeat((code.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), 3))
  return `\n\n${fence}${language ?? ''}\n${code}\n${fence}\n\n`
}

parentPort.postMessage(convert(workerData.html, workerData.url))
