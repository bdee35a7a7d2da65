import fc from 'fast-check'
import { expect, it } from 'vitest'
import { span, type Line } from '../src/text/line.ts'
import { Screen } from '../src/tty/screen.ts'
import { VirtualTerminal } from './virtual-terminal.ts'

const lines = (texts: readonly string[]): Line[] => texts.map((text) => [span(text)])

it('leaves exactly what was printed and the last frame, whatever came between', async () => {
  const row = fc.constantFrom('a', 'bb', '中文', 'x'.repeat(20))
  const frame = fc.record({
    printed: fc.array(fc.oneof(row, fc.constant('long '.repeat(9).trim())), { maxLength: 3 }),
    rows: fc.array(row, { maxLength: 6 }),
    cursorRow: fc.nat(6),
  })
  const holds = async (frames: { printed: string[]; rows: string[]; cursorRow: number }[]): Promise<void> => {
    const terminal = new VirtualTerminal(20, 6)
    const screen = new Screen(terminal)
    for (const { printed, rows, cursorRow } of frames) {
      const cursor = cursorRow < rows.length ? { row: cursorRow, column: 1 } : undefined
      screen.draw(lines(printed), { rows: lines(rows), cursor })
    }
    expect(await terminal.lines()).toEqual([...frames.flatMap(({ printed }) => printed), ...frames.at(-1)!.rows])
  }
  await fc.assert(fc.asyncProperty(fc.array(frame, { minLength: 1 }), holds), { seed: 1 })
})

it('writes only the rows that changed, and nothing for the same frame', () => {
  const terminal = new VirtualTerminal()
  const screen = new Screen(terminal)
  for (const last of ['one', 'two', 'two']) screen.draw([], { rows: lines(['steady', last]) })
  expect(terminal.writes).toHaveLength(2)
  expect(terminal.writes[1]).toContain('two')
  expect(terminal.writes[1]).not.toContain('steady')
})

it('keeps a frame that is taller than the window out of the scrollback', async () => {
  const terminal = new VirtualTerminal(20, 3)
  const screen = new Screen(terminal)
  screen.draw(lines(['printed']), { rows: lines(['1', '2', '3', '4', '5']) })
  screen.draw([], { rows: [] })
  expect(await terminal.lines()).toEqual(['printed'])
})

it('erases live rows that a narrower window has folded', async () => {
  const terminal = new VirtualTerminal(40, 20)
  const screen = new Screen(terminal)
  const cursor = { row: 1, column: 2 }
  screen.draw(lines(['printed']), { rows: lines(['中'.repeat(19), '> ', 'status']), cursor })
  await terminal.resize(19, 20)
  screen.draw([], { rows: lines(['中', '> ', 'status']), cursor })
  expect(await terminal.lines()).toEqual(['printed', '中', '>', 'status'])
})
