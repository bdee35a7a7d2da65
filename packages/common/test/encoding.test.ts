import { expect, it } from 'vitest'
import { decodeBytes, decodeSettings, decodeText, encodeText, firstUnencodable } from '../src/encoding.ts'

it.each([
  ['UTF-8', '\ufeffcafé\r\n'],
  ['UTF-16LE', '\ufeff你好\r\n'],
  ['UTF-16BE', '\ufeffhello\n'],
  ['UTF-16LE', 'no byte order mark\r\n'],
  ['UTF-32LE', '\ufeffhello'],
  ['GB18030', '# 规则\n请使用中文回答，提交前运行测试。\n'],
  ['CP932', '# ルール\n日本語で答えてください。\n'],
  ['EUC-JP', '日本語で答えてください。'],
  ['CP949', '한국어로 대답해 주세요.'],
  ['Big5', '請使用繁體中文回答問題。'],
  ['Windows-1251', 'Отвечай по-русски, пожалуйста.'],
  ['KOI8-R', 'Отвечай по-русски, пожалуйста.'],
  ['CP866', 'Отвечай по-русски, пожалуйста.'],
  ['Windows-1253', 'Παρακαλώ απαντήστε στα ελληνικά.'],
  ['ISO-8859-7', 'Άλλαξε το όνομα του αρχείου.'],
  ['Windows-1255', 'אנא ענה בעברית והרץ את הבדיקות.'],
  ['Windows-1256', 'من فضلك أجب باللغة العربية.'],
  ['ISO-8859-6', 'من فضلك أجب باللغة العربية.'],
])('reads %s', (encoding, text) => {
  expect(decodeText(encodeText(text, encoding))).toBe(text.replace('\ufeff', ''))
})

it.each([
  ['Windows-1252', 'à faire'],
  ['Windows-1252', 'año'],
  ['Windows-1253', 'Παρακαλώ απαντήστε στα ελληνικά.'],
  ['Windows-1255', 'אנא ענה בעברית'],
  ['KOI8-R', 'Отвечай по-русски, пожалуйста'],
  ['GBK', '请使用中文回答，提交前运行测试'],
  ['CP932', '日本語で答えてください'],
])('reads one comment in %s among many lines of code', (encoding, comment) => {
  const text = `${'// Returns the number of items in the list.\nint count(list *items);\n'.repeat(200)}/* ${comment} */\n`
  expect(decodeBytes(encodeText(text, encoding))?.text).toBe(text)
})

it('names the file when there is too little to tell the encoding by', () => {
  const bytes = Buffer.from('/* café */\nint x;', 'latin1')
  expect(() => decodeText(bytes, 'a.c')).toThrow('a.c is not valid UTF-8')
  const warnings: string[] = []
  expect(decodeText(bytes, 'a.c', (message) => warnings.push(message))).toBe('/* café */\nint x;')
  expect(warnings).toEqual([expect.stringMatching(/^a\.c .* read as Windows-125/)])
})

it('tells binary data from text', () => {
  expect(decodeBytes(Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 1, 2, 3, 0xff]))).toBeUndefined()
})

it('accepts no guessed value in settings, however sure the guess', () => {
  const { check } = decodeSettings(encodeText('# 请使用中文回答，提交前运行测试。\na: 客户', 'GBK'), 'p.yml')
  check({ a: 'plain' })
  expect(() => check({ a: '客户' })).toThrow('p.yml is not valid UTF-8')
  decodeSettings(encodeText('\ufeffa: 客户', 'UTF-16LE'), 'p.yml').check({ a: '客户' })
})

it('finds the character that an encoding lacks', () => {
  expect(firstUnencodable('é? → x', 'Windows-1252')).toBe('→')
  expect(firstUnencodable('é?', 'Windows-1252')).toBeUndefined()
})
