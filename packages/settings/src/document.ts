// Reads and edits settings.yaml. An edit touches only the values that changed, so comments and other keys stay.
import { readFile } from 'node:fs/promises'
import { decodeSettings, errorCode, HarnessError, isRecord, sameJson, writeFileAtomic } from '@dsh-keel/dsh-common'
import { canonicalizeWatchPath } from '@dsh-keel/dsh-common/home-paths'
import type { Document } from 'yaml'
import { childOf } from './sections.ts'
import type { Section } from './types.ts'

export async function readSections(path: string): Promise<Section> {
  const text = await readText(path)
  return text ? (await parse(path, text)).sections : {}
}

/** The caller holds the file's lock. */
export async function writeSection(path: string, ns: string, section: Section): Promise<void> {
  const { isAlias, isCollection, isMap, isScalar } = await import('yaml')
  const text = await readText(path)
  const { document, sections } = await parse(path, text)
  const edit = (at: readonly (string | number)[], before: unknown, after: unknown): void => {
    if (sameJson(before, after)) return
    if (after === undefined) return void document.deleteIn(at)
    const node = document.getIn(at, true)
    if (isMap(node) && node.items.length > 0 && isRecord(before) && isRecord(after)) {
      for (const key of Object.keys({ ...before, ...after })) {
        // A key such as 8080 is a number in the document, and a string in the section.
        const written = node.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === key)?.key
        edit([...at, isScalar(written) ? (written.value as string) : key], childOf(before, key), childOf(after, key))
      }
    } else if (Array.isArray(before) && Array.isArray(after) && before.length <= after.length && isCollection(node)) {
      after.forEach((item, index) => edit([...at, index], before[index], item))
    } else {
      const { comment, commentBefore } =
        isScalar(node) || isCollection(node) || isAlias(node) ? node : document.createNode(null)
      document.setIn(at, Object.assign(document.createNode(after), { comment, commentBefore }))
    }
  }
  if (!isMap(document.contents)) document.contents = document.createNode({})
  edit([ns], childOf(sections, ns), section)

  // An anchor or a merge key can make an edit reach further than it should, or not far enough.
  const edited = await Promise.resolve()
    .then(async () => parse(path, document.toString({ lineWidth: 0 })))
    .catch(() => undefined)
  if (!edited || !sameJson(edited.sections, { ...sections, [ns]: section })) {
    const message = `${path} shares the settings of "${ns}" through a YAML anchor, so it was left alone. Edit it by hand.`
    throw new HarnessError(message, 'INVALID_SETTINGS')
  }
  const output = document.toString({ lineWidth: 0 }).replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n')
  await writeFileAtomic(await canonicalizeWatchPath(path), output, { mode: 0o600 })
}

async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((error) =>
    errorCode(error) === 'ENOENT' ? undefined : Promise.reject(error),
  )
  return bytes ? decodeSettings(bytes, path).text : ''
}

async function parse(path: string, text: string): Promise<{ document: Document; sections: Section }> {
  const { LineCounter, parseDocument } = await import('yaml')
  const lineCounter = new LineCounter()
  const document: Document = parseDocument(text.replace(/\r\n?/g, '\n'), { lineCounter, merge: true })
  // The parser's own message quotes the line, which may hold a secret.
  const [error] = document.errors
  const sections: unknown = error ? undefined : (document.toJS() ?? {})
  if (isRecord(sections)) return { document, sections }
  const what = error ? `is not valid YAML (${error.code})` : 'must map names to their settings'
  const line = lineCounter.linePos(error?.pos[0] ?? 0).line
  throw new HarnessError(`${path}:${line} ${what}, so it was left alone.`, 'INVALID_CONFIG')
}
