// Reading a file as text, and writing text back in the form that the file had.
import { BINARY_PROBE_BYTES, decodeBytes, encodeText, firstUnencodable, type DecodedText } from '@dsh-keel/dsh-common'
import { FsError } from '../error.ts'
import type { FsTarget, FsTextStream } from '../types.ts'
import { asFsError } from './failures.ts'
import { chunksOf, loadBytes } from './read.ts'
import { hasOnlyCrEndings, type Splice } from './replace.ts'

/** The most that is loaded whole: for `readText`, an edit, or a file that is not UTF-8. */
const MAX_TEXT_BYTES = 64 * 1024 * 1024
const MARK = '\ufeff'

export interface TextFile extends DecodedText {
  readonly bytes: Buffer
}

export async function loadText(target: FsTarget, signal: AbortSignal | undefined): Promise<TextFile> {
  const bytes = await loadBytes(target, signal, MAX_TEXT_BYTES)
  return { ...decode(bytes, target.displayPath), bytes }
}

/** UTF-8 is streamed. Any other encoding is told from the whole file, which is loaded when the first sign of it shows. */
export function streamText(target: FsTarget, signal: AbortSignal | undefined): FsTextStream {
  const path = target.displayPath
  const stream: FsTextStream = {
    async *[Symbol.asyncIterator]() {
      try {
        const given = yield* utf8Chunks(target, signal)
        if (!given) return
        const { text, encoding, confident } = await loadText(target, signal)
        if (!given.isAscii && encoding !== 'UTF-8') {
          throw new FsError(`"${path}" mixes UTF-8 with another encoding. Use a shell command.`, 'FS_NOT_TEXT')
        }
        stream.encoding = { name: encoding, confident }
        yield text.slice(given.length)
      } catch (error) {
        throw asFsError(error, 'read', path, signal)
      }
    },
  }
  return stream
}

export function maskedStream(text: string): FsTextStream {
  return {
    masked: true,
    async *[Symbol.asyncIterator]() {
      yield text
    },
  }
}

/** Returns nothing if the whole file was UTF-8, and otherwise describes the text that it gave before it stopped. */
async function* utf8Chunks(
  target: FsTarget,
  signal: AbortSignal | undefined,
): AsyncGenerator<string, { length: number; isAscii: boolean } | undefined> {
  const decoder = new TextDecoder('utf-8', { fatal: true })
  const attempt = (chunk?: Buffer): string | undefined => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined })
    } catch {
      return undefined
    }
  }
  const given = { length: 0, isAscii: true }
  for await (const chunk of chunksOf(target, signal)) {
    if (given.length === 0 && chunk.subarray(0, BINARY_PROBE_BYTES).includes(0)) {
      // This refuses a binary file before all of it is loaded.
      decode(chunk, target.displayPath)
      return given
    }
    const text = attempt(chunk)
    if (text === undefined) return given
    given.length += text.length
    given.isAscii &&= Buffer.byteLength(text) === text.length
    yield text
  }
  return attempt() === undefined ? given : undefined
}

function decode(bytes: Buffer, path: string): DecodedText {
  const decoded = decodeBytes(bytes)
  if (decoded) return decoded
  throw new FsError(`"${path}" is binary, not text. Use a shell command such as file or od.`, 'FS_NOT_TEXT')
}

/** The bytes of a whole new text for a file, in its encoding and with its byte order mark. */
export function encodeWhole(file: TextFile, text: string, path: string): Buffer {
  assertEncodable(file, text, path)
  return encodeText((file.hasMark ? MARK : '') + text.replace(/^\ufeff/, ''), file.encoding)
}

/**
 * The file's bytes with the splices applied. The bytes in between are copied and not encoded again, since some
 * encodings have two spellings for one character, and a damaged file has bytes that stand for none.
 */
export function encodeEdit(file: TextFile, splices: readonly Splice[], after: string, path: string): Buffer {
  const { bytes, text, encoding } = file
  const mark = file.hasMark ? MARK : ''
  if (file.confident && encoding === 'UTF-8') return Buffer.from(mark + after)

  assertEncodable(file, splices.map(({ inserted }) => inserted).join(''), path)
  const sizeOf = (part: string): number => encodeText(part, encoding).length
  const pieces: Buffer[] = []
  let [textAt, byteAt, copiedTo] = [0, sizeOf(mark), 0]
  for (const { start, end, inserted } of splices) {
    byteAt += sizeOf(text.slice(textAt, start))
    pieces.push(bytes.subarray(copiedTo, byteAt), encodeText(inserted, encoding))
    copiedTo = byteAt += sizeOf(text.slice(start, end))
    textAt = end
  }
  const edited = Buffer.concat([...pieces, bytes.subarray(copiedTo)])
  if (decodeBytes(edited, encoding)?.text === after) return edited
  const message = `"${path}" has bytes that are not valid ${encoding}, so this edit could damage it. Use a shell command.`
  throw new FsError(message, 'FS_NOT_TEXT')
}

function assertEncodable(file: TextFile, text: string, path: string): void {
  const { encoding, confident } = file
  const refuse = (problem: string, char: string): never => {
    const code = char.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')
    const message = `"${path}" ${problem} "${char}" (U+${code}). Nothing was changed. Use another character or an escape, or convert the file with iconv first.`
    throw new FsError(message, 'FS_NOT_TEXT')
  }
  // U+FFFD is how a read shows bytes that it could not decode, and writing it back would lose them.
  const lacking = !confident && text.includes('\ufffd') ? '\ufffd' : firstUnencodable(text, encoding)
  if (lacking) refuse(`is in ${encoding}, which cannot hold`, lacking)
  if (confident || encoding.startsWith('UTF')) return

  // If the guess is wrong, a new character would get the bytes of another. One that the file has keeps its bytes.
  // A few accents among ASCII letters are taken for Latin-1, as editors take them.
  const mayBeLatin1 = encoding === 'Windows-1252' && !/[^\p{ASCII}]{3}/u.test(file.text)
  if (mayBeLatin1) return
  const unsafe = [...new Set(text)].find((char) => char > '\x7f' && !file.text.includes(char))
  if (unsafe) refuse(`is not UTF-8, and ${encoding} is only a guess, so it cannot safely be given`, unsafe)
}

/** Text with LF line endings gets those that most lines of the old text had. Text that has a CR of its own is kept. */
export function withLineEndingsOf(old: string, text: string): string {
  if (text.includes('\r') || !old.includes('\r')) return text
  if (hasOnlyCrEndings(old)) return text.replaceAll('\n', '\r')
  const countOf = (ending: string): number => old.split(ending).length - 1
  return 2 * countOf('\r\n') > countOf('\n') ? text.replaceAll('\n', '\r\n') : text
}
