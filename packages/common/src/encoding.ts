import { isUtf8 } from 'node:buffer'
import { createRequire } from 'node:module'
import { HarnessError } from './errors.ts'

const require = createRequire(import.meta.url)
// Both are loaded only for bytes that are not UTF-8.
const detector = (): typeof import('jschardet').chardet => require('jschardet').chardet
const converter = (): typeof import('iconv-lite') => require('iconv-lite')

/** What the detector chooses from when there is little to go on. With more, it takes a lone Latin-1 `é` for Greek. */
const LIKELY_ENCODINGS =
  'utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 gb18030 big5hkscs cp932 euc_jis_2004 cp949 cp1252'
const OTHER_LATIN_ENCODINGS = 'cp1250 cp1254 cp1257 iso8859-2'
/** In these alphabets, whole words lie outside ASCII. A lone byte such as the French `à` is no sign of them. */
const OTHER_ALPHABETS = 'cp1251 cp1253 cp1255 cp1256 cp866 cp874 koi8-r koi8-u iso8859-5 iso8859-6 iso8859-7'
/** The confidence at which one of the others is believed. */
const OTHER_THRESHOLD = 0.11

/** A NUL this early means binary data, as it does for git, or else UTF-16. */
export const BINARY_PROBE_BYTES = 8000

export interface DecodedText {
  /** Without the byte order mark. */
  readonly text: string
  /** Such as `UTF-8`, `UTF-16LE`, `GB18030` or `Windows-1252`. */
  readonly encoding: string
  /** Whether the bytes began with a byte order mark. */
  readonly hasMark: boolean
  /** False when there was too little to go on, so that characters outside ASCII may be wrong. */
  readonly confident: boolean
}

/**
 * The text in some bytes and how it was encoded, or undefined if the bytes are binary.
 * @param known The encoding, if it need not be detected.
 */
export function decodeBytes(bytes: Uint8Array, known?: string): DecodedText | undefined {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  if (known) return decoded(converter().decode(buffer, known, { stripBOM: false }), known, true)
  if (isUtf8(buffer) && !buffer.subarray(0, BINARY_PROBE_BYTES).includes(0))
    return decoded(buffer.toString(), 'UTF-8', true)

  const { detect, MINIMUM_THRESHOLD } = detector()
  const evidence = telltaleLines(buffer)
  const among = (names: string): ReturnType<typeof detect> =>
    detect(evidence, { includeEncodings: names.split(' '), maxBytes: evidence.length })
  const hasWords = /[\x80-\xff]{3}/.test(evidence.toString('latin1'))
  const best = among(`${LIKELY_ENCODINGS} ${hasWords ? OTHER_ALPHABETS + ' ' : ''}${OTHER_LATIN_ENCODINGS}`)
  const found = best.confidence >= OTHER_THRESHOLD ? best : among(LIKELY_ENCODINGS)
  if (!found.encoding) return undefined
  const encoding = withByteOrder(found.encoding, buffer)
  const text = converter().decode(buffer, encoding, { stripBOM: false })
  return decoded(text, encoding, found.confidence >= MINIMUM_THRESHOLD && !text.includes('\ufffd'))
}

/**
 * Turns what a person saved or piped into text. `source` names it in messages.
 * If the encoding is in doubt, `warn` is told and the likeliest reading is returned.
 * @throws HarnessError `NOT_TEXT` for binary data, or `AMBIGUOUS_ENCODING` for a doubt with no `warn` to tell.
 */
export function decodeText(bytes: Uint8Array, source = 'The text', warn?: (message: string) => void): string {
  const { text, encoding, confident } = decodeOrRefuse(bytes, source)
  if (confident) return text
  const doubt = `${source} is not valid UTF-8, and its encoding cannot be told for certain.`
  if (!warn) throw new HarnessError(`${doubt} Save it as UTF-8.`, 'AMBIGUOUS_ENCODING')
  warn(`${doubt} It was read as ${encoding}, so some characters may be wrong. Save it as UTF-8.`)
  return text
}

/**
 * Decodes a file of settings, where a misread path or key would change what the program does without any sign.
 * Pass the parsed values to `check`. Comments may then be in any encoding, but values outside ASCII must be Unicode.
 * @throws HarnessError `NOT_TEXT`, and from `check`, `AMBIGUOUS_ENCODING`.
 */
export function decodeSettings(bytes: Uint8Array, source: string): { text: string; check(values: unknown): void } {
  const { text, encoding, confident } = decodeOrRefuse(bytes, source)
  return {
    text,
    check(values) {
      if (confident && encoding.startsWith('UTF')) return
      if (!/[^\p{ASCII}]/u.test(JSON.stringify(values) ?? '')) return
      const message = `${source} is not valid UTF-8, so its values with characters outside ASCII could be misread. Save it as UTF-8.`
      throw new HarnessError(message, 'AMBIGUOUS_ENCODING')
    },
  }
}

/** The bytes of a text. A character that the encoding lacks becomes `?`; see {@link firstUnencodable}. */
export function encodeText(text: string, encoding: string): Buffer {
  return encoding === 'UTF-8' ? Buffer.from(text) : converter().encode(text, encoding, { addBOM: false })
}

/** The first character of the text that the encoding cannot hold. */
export function firstUnencodable(text: string, encoding: string): string | undefined {
  if (encoding.startsWith('UTF')) return undefined
  return [...new Set(text)].find((char) => converter().decode(encodeText(char, encoding), encoding) !== char)
}

/** The lines that are not ASCII. Given a whole source file, the detector would judge it by the English of its code. */
function telltaleLines(bytes: Buffer): Buffer {
  // Lines cannot be told apart in UTF-16 or binary data.
  if (bytes.includes(0)) return bytes
  const lines = bytes.toString('latin1').split('\n')
  return Buffer.from(lines.filter((line) => /[\x80-\xff]/.test(line)).join('\n'), 'latin1')
}

function decodeOrRefuse(bytes: Uint8Array, source: string): DecodedText {
  const result = decodeBytes(bytes)
  if (!result) throw new HarnessError(`${source} holds binary data, not text.`, 'NOT_TEXT')
  return result
}

function decoded(text: string, encoding: string, confident: boolean): DecodedText {
  const hasMark = text.startsWith('\ufeff')
  return { text: hasMark ? text.slice(1) : text, encoding, hasMark, confident }
}

/** The detector's name for a Unicode encoding leaves the byte order to the mark, and writing needs it spelt out. */
function withByteOrder(name: string, bytes: Buffer): string {
  const [, bits, order] = /^utf-(8|16|32)(?:-([lb]e))?/i.exec(name) ?? []
  if (!bits) return name
  return bits === '8' ? 'UTF-8' : `UTF-${bits}${order?.toUpperCase() ?? (bytes[0] === 0xff ? 'LE' : 'BE')}`
}
