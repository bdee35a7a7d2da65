import { expect, it } from 'vitest'
import { highlight } from '../src/highlight.ts'
import { OutputTail, renderOutput } from '../src/index.ts'

const plain = (lines) => lines.map((line) => line.map(({ text }) => text).join(''))

it.each([
  ['a progress bar', ' 10%\r 50%\r100%\r\ndone\n', ['100%', 'done']],
  ['erasing', 'downloading\r\x1b[Kok\nabc\x1b[2K\x1b[Gd', ['ok', 'd']],
  ['a block that redraws', 'a 1\nb 1\n\x1b[2Aa 2\nb 2\n\x1b[1F\x1b[Jc', ['a 2', 'c']],
  ['tabs and backspace', 'a\tb|\b/', ['a       b/']],
  ['titles, clipboard and links', '\x1b]0;t\x07\x1b]52;c;aGk=\x07\x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\', ['link']],
  ['modes, and a code that is cut off', '\x1b[?1049h\x1bc\x1b(B\x9b\0a\x1b[2Jb\x1b[3', ['ab']],
  ['moves past the edge', '\x1b[99A\x1b[99999999999B\x1b[9Da', ['a']],
])('renders %s', (_name, text, lines) => {
  expect(plain(renderOutput(text))).toEqual(lines)
})

it('turns colours into styles', () => {
  const [line] = renderOutput('\x1b[1;31ma\x1b[22mb\x1b[38;5;46mc\x1b[48;2;1;1;1;38;2;20;30;250md\x1b[me')
  expect(line.map(({ styles }) => styles)).toEqual([['bold', 'red'], ['red'], ['green'], ['blue'], []])
})

it('keeps the end of a long stream, and a character that comes in two pieces', () => {
  const tail = new OutputTail()
  for (let n = 0; n < 20_000; n++) tail.push(Buffer.from(`line ${n}\n`))
  for (const byte of Buffer.from('é')) tail.push(Uint8Array.of(byte))
  expect(plain(tail.lines(2))).toEqual(['line 19999', 'é'])
  expect(tail.lines(Infinity).length).toBeLessThan(4000)
})

it('highlights by language or path, and changes no text', () => {
  const code = `/* a\nb */ const s = '<span>&amp;"' // x\n`
  const lines = highlight(code, 'src/a.TS')
  expect(plain(lines).join('\n')).toBe(code)
  expect(lines[1]).toContainEqual({ text: 'b */', styles: ['dim'] })
  expect(lines[1]).toContainEqual({ text: 'const', styles: ['magenta'] })
  expect(highlight('const', 'constructor')).toEqual([[{ text: 'const', styles: [] }]])
})
