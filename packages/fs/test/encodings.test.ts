import { decodeBytes, encodeText } from '@dsh-keel/dsh-common'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { applySplices, planEdit } from '../src/local/replace.ts'
import { encodeEdit } from '../src/local/text.ts'

/** For each encoding: its mark, some text, and bytes that would not survive being decoded and encoded again. */
const FORMS = [
  ['UTF-8', '', 'café 😀 客户', []],
  ['UTF-8', '\ufeff', 'café 😀', []],
  ['UTF-16LE', '\ufeff', 'café 😀 客户', []],
  ['UTF-16BE', '\ufeff', 'café 😀 客户', []],
  ['UTF-32LE', '\ufeff', 'café 😀', []],
  ['Windows-1252', '', '/* café */', [0x81]],
  ['GBK', '', '请使用中文回答，提交前运行测试。', []],
  ['CP932', '', '日本語の表示で答えてください。', [0x87, 0x90]],
  ['Big5', '', '請使用繁體中文回答問題。', []],
  ['Windows-1251', '', 'Отвечай по-русски, пожалуйста.', []],
  ['KOI8-R', '', 'Отвечай по-русски, пожалуйста.', []],
  ['Windows-1253', '', 'Παρακαλώ απαντήστε στα ελληνικά.', []],
  ['Windows-1255', '', 'אנא ענה בעברית והרץ את הבדיקות.', []],
  ['Windows-1256', '', 'من فضلك أجب باللغة العربية.', []],
] as const

it('changes no byte outside the match, in any encoding and with any line endings', () => {
  const ending = fc.constantFrom('\n', '\r\n', '\r')
  const lines = fc.array(fc.tuple(fc.boolean(), ending), { minLength: 1, maxLength: 4 })
  const newString = fc.stringMatching(/^[a-z $&]{0,8}$/)
  fc.assert(
    fc.property(fc.constantFrom(...FORMS), lines, lines, newString, (form, above, below, inserted) => {
      const [encoding, mark, sample, oddBytes] = form
      const encode = (text) => encodeText(text, encoding)
      const bytesOf = (some) =>
        some.flatMap(([isOdd, end]) => [encode(sample), Buffer.from(isOdd ? oddBytes : []), encode(end)])
      const fileWith = (middle) =>
        Buffer.concat([encode(mark), ...bytesOf(above), encode(`<${middle}>`), ...bytesOf(below)])
      const bytes = fileWith('OLD')
      const file = { ...decodeBytes(bytes)!, bytes }
      const splices = planEdit(file.text, { oldString: 'OLD', newString: inserted }, 'f')
      expect(encodeEdit(file, splices, applySplices(file.text, splices), 'f')).toEqual(fileWith(inserted))
    }),
    { seed: 3, numRuns: 300 },
  )
})
