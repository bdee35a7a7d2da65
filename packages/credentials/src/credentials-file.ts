import { HarnessError, withFileLock, writeFileAtomic } from '@dsh-keel/dsh-common'
import { canonicalizeWatchPath } from '@dsh-keel/dsh-common/home-paths'
import type { Document } from 'yaml'
import { readIfFile } from './env-file.ts'

export const VARIABLE_NAME: RegExp = /^[A-Za-z_]\w*$/

export interface ParsedFile {
  document: Document
  /** Where the map of keys lies: at the root, or under `refs` in the versioned format. */
  keysAt: string[]
  keys: Map<string, string>
}

/** The keys in a `.credentials.yaml`, or none if it is absent. */
export async function readCredentialsFile(path: string): Promise<Map<string, string>> {
  return readIfFile(path) ? (await openCredentialsFile(path)).keys : new Map()
}

/** The parsed file, which is empty if it is absent. One that other users can read is refused. */
export async function openCredentialsFile(path: string): Promise<ParsedFile> {
  const file = readIfFile(path)
  if (file && file.mode & 0o077 && process.platform !== 'win32') {
    throw new HarnessError(`${path} is open to other users. Run: chmod 600 "${path}"`, 'INVALID_CREDENTIALS')
  }
  const parsed = await parse(path, file?.text ?? '')
  file?.check([...parsed.keys.values()])
  return parsed
}

/** Sets one key, and keeps the file's format, comments and other keys. A file that is not valid is left alone. */
export async function writeCredential(path: string, name: string, value: string): Promise<void> {
  if (!VARIABLE_NAME.test(name) || !value) {
    throw new HarnessError('A credential needs a variable name and a value that is not empty.', 'INVALID_CREDENTIALS')
  }
  const real = await canonicalizeWatchPath(path)
  await withFileLock(real, async () => writeFileAtomic(real, await withKey(path, name, value), { mode: 0o600 }))
}

/** Removes one key, and keeps the rest of the file. Resolves to whether the file had it. */
export async function deleteCredential(path: string, name: string): Promise<boolean> {
  if (!readIfFile(path)) return false
  const real = await canonicalizeWatchPath(path)
  return withFileLock(real, async () => {
    const file = readIfFile(path)
    const { document, keysAt, keys } = await parse(path, file?.text ?? '')
    file?.check([...keys.values()])
    if (!keys.has(name)) return false
    document.deleteIn([...keysAt, name])
    await writeFileAtomic(real, document.toString({ lineWidth: 0 }), { mode: 0o600 })
    return true
  })
}

/** The text of the file with one key set. */
async function withKey(path: string, name: string, value: string): Promise<string> {
  const file = readIfFile(path)
  const { document, keysAt, keys } = await parse(path, file?.text ?? '')
  file?.check([...keys.values()])
  if (document.getIn(keysAt) == null) {
    const empty = document.createNode({})
    if (keysAt.length > 0) document.setIn(keysAt, empty)
    else document.contents = empty
  }
  document.setIn([...keysAt, name], value)
  return document.toString({ lineWidth: 0 })
}

async function parse(path: string, text: string): Promise<ParsedFile> {
  const { isMap, isNode, isScalar, LineCounter, parseDocument } = await import('yaml')
  const lineCounter = new LineCounter()
  // The parser takes a lone CR for text, so a leading comment would swallow the whole file.
  const document: Document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), { lineCounter })
  // Only a line number is given: the parser's own messages, and even a key of the map, may hold a secret.
  const invalid = (offset: number | undefined, what: string): HarnessError =>
    new HarnessError(`${path}:${lineCounter.linePos(offset ?? 0).line}: ${what}`, 'INVALID_CREDENTIALS')
  const notAnEntry = (node: unknown): HarnessError =>
    invalid(isNode(node) ? node.range?.[0] : 0, 'expected a line such as DEEPSEEK_API_KEY: "sk-…".')

  const [error] = document.errors
  if (error) throw invalid(error.pos[0], `not valid YAML (${error.code}). Write each key once, as NAME: "value".`)

  const version: unknown = document.get('version')
  if (typeof version === 'number' && version !== 1) throw invalid(0, 'only version 1 of this file can be read.')
  const keysAt = version === 1 ? ['refs'] : []
  const map: unknown = document.getIn(keysAt)
  const keys = new Map<string, string>()
  if (map != null && !isMap(map)) throw notAnEntry(map)
  for (const { key, value } of isMap(map) ? map.items : []) {
    const [name, secret] = [key, value].map((node) => (isScalar(node) ? node.value : undefined))
    if (typeof name !== 'string' || !VARIABLE_NAME.test(name) || typeof secret !== 'string' || !secret.trim()) {
      throw notAnEntry(key)
    }
    keys.set(name, secret)
  }
  return { document, keysAt, keys }
}
