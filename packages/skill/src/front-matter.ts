import { isRecord } from '@dsh-keel/dsh-common'

const FRONT_MATTER = /^\s*---[ \t]*\n(?:(.*?)\n)??---[ \t]*(?:\n|$)/s

/**
 * Splits a Markdown file into the fields between its two `---` lines, if it has them, and the rest.
 * @throws an Error that gives the line, for front matter that cannot be read.
 */
export async function splitFrontMatter(source: string): Promise<{ fields?: Record<string, unknown>; body: string }> {
  const text = source.replace(/\r\n?/g, '\n')
  const match = FRONT_MATTER.exec(text)
  if (!match) return { body: text.trim() }
  const { parse, parseDocument } = await import('yaml')
  // People write `description: Review: style, tests` or `argument-hint: [a] [b]`, which other harnesses accept.
  // A field that is not YAML is therefore taken as the text that it is.
  const mended = (match[1] ?? '').replace(/^([\w-]+): +(\S.*(?:\n +\S.*)*)/gm, (field, key: string, value: string) =>
    /^[|>]/.test(value) || parseDocument(field).errors.length === 0
      ? field
      : `${key}: ${JSON.stringify(value.replace(/\s*\n\s*/g, ' ').trim())}`,
  )
  const isValid = parseDocument(match[1] ?? '').errors.length === 0
  // The newline stands for the opening ---, so that errors give the file's own line numbers.
  const fields: unknown = parse(`\n${isValid ? (match[1] ?? '') : mended}`, { logLevel: 'error' }) ?? {}
  if (!isRecord(fields)) throw new Error('its front matter must be lines such as "description: What it does"')
  return { fields, body: text.slice(match[0].length).trim() }
}
