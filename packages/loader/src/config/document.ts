import { readFileSync } from 'node:fs'
import { decodeSettings, errorCode, errorMessage } from '@dsh-keel/dsh-common'
import type { DerivedCache } from '../cache.ts'
import { displayPath, fail, Origin } from '../problems.ts'

/** A YAML file as plain JSON, with the line of each value. A `!!js` scalar is an `Expression`. */
export interface ParsedYaml {
  readonly value: unknown
  readonly lines: Readonly<Record<string, number>>
}

export interface Document {
  readonly value: unknown
  readonly origin: Origin
  /** The file holds nothing, not even a comment. */
  readonly blank?: boolean
}

/** The text of a file that a person wrote, or `undefined` if there is none. */
export function readText(file: string): string | undefined {
  return readSettings(file)?.text
}

function readSettings(file: string): ReturnType<typeof decodeSettings> | undefined {
  try {
    return decodeSettings(readFileSync(file), 'This file')
  } catch (error) {
    const code = errorCode(error)
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined
    return fail(displayPath(file), code === 'EISDIR' ? 'This is a folder, not a file.' : errorMessage(error))
  }
}

/** Reads a YAML file, or returns `undefined` if there is none. The parser is loaded only for a file that changed. */
export async function readDocument(file: string, cache?: DerivedCache): Promise<Document | undefined> {
  const settings = readSettings(file)
  if (!settings) return undefined
  const { check } = settings
  // The parser takes a lone CR for text, so a leading comment would swallow the whole file.
  const text = settings.text.replace(/\r(?!\n)/g, '\n')
  const blank = !text.trim()
  // A new profile's patch looks like this, and must not cost the first run a parser.
  if (/^(?:#.*\r?\n)*\[\]\s*$/.test(text)) return { value: [], origin: new Origin(file, {}) }

  let json = cache?.get(file, text)
  if (json === undefined) {
    const { parseYaml } = await import('./yaml.ts')
    json = JSON.stringify(parseYaml(text, file))
    cache?.set(file, text, json)
  }
  const { value, lines }: ParsedYaml = JSON.parse(json)
  try {
    check(value)
  } catch (error) {
    fail(displayPath(file), errorMessage(error))
  }
  return { value, origin: new Origin(file, lines), blank }
}
