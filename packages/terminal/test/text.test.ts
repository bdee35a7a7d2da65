import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { fold, graphemes, lineWidth, truncate, wrap } from '../src/text/layout.ts'
import { paint, plainText, span, type Line } from '../src/text/line.ts'
import { MarkdownStream, renderMarkdown } from '../src/text/markdown.ts'

const texts = (rows: readonly Line[]): string[] => rows.map(plainText)
const markdown = (source: string, width = 40): string[] => texts(renderMarkdown(source, width))
const textOf = (...parts: string[]): fc.Arbitrary<string> =>
  fc.array(fc.constantFrom(...parts), { size: 'medium' }).map((picked) => picked.join(''))

describe('layout', () => {
  it('counts cells as a terminal does', () => {
    expect(['abc', '中文', '👍🏽', '👨‍👩‍👧', 'é'].map((text) => lineWidth([span(text)]))).toEqual([3, 4, 2, 2, 1])
  })

  it('keeps emoji whole in a long text', () => {
    expect(new Set(graphemes('👨‍👩‍👧'.repeat(500)))).toEqual(new Set(['👨‍👩‍👧']))
  })

  it('breaks between words, and in Chinese anywhere but before closing punctuation', () => {
    expect(texts(wrap([span('one two three')], 7))).toEqual(['one two', 'three'])
    expect(texts(wrap([span('你好世界，再见')], 8))).toEqual(['你好世', '界，再见'])
  })

  it('never passes the width, and loses nothing but spaces', () => {
    const source = textOf('a', 'word', ' ', '中', '。', '🎉', '👨‍👩‍👧', 'é')
    fc.assert(
      fc.property(source, fc.integer({ min: 2, max: 30 }), (text, width) => {
        const line = [span(text)]
        for (const row of [...wrap(line, width), ...fold(line, width), truncate(line, width)]) {
          expect(lineWidth(row)).toBeLessThanOrEqual(width)
        }
        expect(texts(fold(line, width)).join('')).toBe(text)
        expect(texts(wrap(line, width)).join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''))
      }),
      { seed: 1 },
    )
  })

  it('spells out whatever a terminal would act on', () => {
    expect(paint([span('\x1b[2J\r\x9b\u202e\n', 'red')], false)).toBe('\\x1b[2J\\x0d\\x9b\\u202e↵')
  })
})

describe('Markdown', () => {
  it('renders headings, lists, quotes, links and code', () => {
    const source = [
      '# Title',
      '',
      '',
      '- a **bold** item that is long enough to wrap around',
      '  1. `a<b>` & snake_case_name',
      '- [x] done',
      '> [docs](https://a.test)',
      '```sh',
      '# not a **heading**',
      '```',
      '',
    ]
    expect(markdown(source.join('\n'))).toEqual([
      'Title',
      '',
      '• a bold item that is long enough to',
      '  wrap around',
      '  1. a<b> & snake_case_name',
      '☑ done',
      '│ docs (https://a.test)',
      '```sh',
      '# not a **heading**',
      '```',
    ])
  })

  it('reads bold text as models mean it', () => {
    expect(markdown('**注意：**先看 __init__.py, 2 ** 3 ** 4')).toEqual(['注意：先看 __init__.py, 2 ** 3 ** 4'])
  })

  it('aligns a table by cells, and lists the fields of one that cannot fit', () => {
    const source = '| 名字 | n |\n|---|--:|\n| 🎉 party time | 10000000 |'
    expect(markdown(source)).toEqual([
      '名字          │        n',
      '──────────────┼─────────',
      '🎉 party time │ 10000000',
    ])
    expect(markdown(source, 14)).toEqual(['名字: 🎉 party', 'time', 'n: 10000000'])
  })

  it('keeps table cells that the header has no column for', () => {
    expect(markdown('| a | b |\n|---|---|\n| `x | y` | z |').join('\n')).toContain('z')
  })

  it('gives the same rows however the text is cut', () => {
    const source = textOf(
      '\n',
      '\n',
      '```',
      '- ',
      '> ',
      '**',
      '`',
      '| a | b |\n',
      '|-|-|\n',
      '中文',
      'word '.repeat(50),
    )
    fc.assert(
      fc.property(source, fc.integer({ min: 7, max: 200 }), (text, size) => {
        const stream = new MarkdownStream()
        const rows: Line[] = []
        for (let at = 0; at < text.length; at += size) rows.push(...stream.push(text.slice(at, at + size), 40))
        expect(texts([...rows, ...stream.tail(40)])).toEqual(markdown(text))
      }),
      { seed: 1, numRuns: 30 },
    )
  })

  it('wraps a very long paragraph with no seams', () => {
    const words = Array.from({ length: 2000 }, (_, index) => `w${index}`).join(' ')
    expect(markdown(words)).toEqual(texts(wrap([span(words)], 40)))
  })

  it.each([
    ['a paragraph', '', 'word '],
    ['a word', '', 'x'],
    ['a code block', '```\n', 'code\n'],
    ['a line of code', '```\n', 'x'],
    ['a table', '| a |\n|---|\n', '| b |\n'],
  ])('keeps few rows live in %s of any length', (_name, start, unit) => {
    const stream = new MarkdownStream()
    expect(stream.push(start + unit.repeat(20_000 / unit.length), 80).length).toBeGreaterThan(200)
    expect(stream.tail(80).length).toBeLessThan(110)
  })
})
