import { expect, it } from 'vitest'
import { Screen } from '../src/screen.ts'
import { typeKeys } from '../src/typed-line.ts'

function screen() {
  const replies = []
  const made = new Screen(5, 20, (reply) => replies.push(reply))
  const print = async (text) => (await made.write(Buffer.from(text)), made.takeChanges())
  return { print, replies }
}

it.each([
  ['a menu that redraws itself', 'Pick:\r\n> a\r\n  b\r\n', '\x1b[2A  a\r\n> b\r\n', '  a\n> b'],
  ['lines that scrolled away', 'old\r\n$ ', `x${'\r\n1'.repeat(6)}`, `$ x${'\n1'.repeat(6)}`],
  ['a line that wrapped at a space', '', `${'a'.repeat(19)} b`, `${'a'.repeat(19)} b`],
  ['a wide character that wrapped', '', `${'a'.repeat(19)}世`, `${'a'.repeat(19)}世`],
  ['a cleared screen', `${'old\r\n'.repeat(9)}$ `, '\x1b[H\x1b[2J\x1b[3Jnew', 'new'],
  ['a full scrollback', `${'old\r\n'.repeat(6000)}$ `, 'x\r\nold\r\n$ ', '$ x\nold\n$'],
  ['the shell after an editor', 'old\r\n$ ', 'vi\r\n\x1b[?1049hediting\x1b[?1049l$ ', '$ vi\n$'],
  ['a repeat without end', '', 'a\x1b[2000000000b\x1b[2000000000Lb', 'ab'],
])('gives what is new in %s', async (_case, before, after, viewport) => {
  const { print } = screen()
  await print(before)
  expect(await print(after)).toEqual({ viewport, truncated: false })
})

it('answers a program that asks where the cursor is', async () => {
  const { print, replies } = screen()
  await print('ab\x1b[6n')
  expect(replies).toEqual(['\x1b[1;3R'])
})

it('refuses a line that the kernel would cut, even in pieces', () => {
  expect(() => typeKeys('', 'x'.repeat(5000))).toThrow('bytes on a line')
  expect(() => typeKeys('世'.repeat(300), '世'.repeat(1100))).toThrow('bytes on a line')
  expect(typeKeys('', 'echo hi\n'.repeat(1000)).unfinished).toBe('')
})
