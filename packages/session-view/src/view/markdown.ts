import type { SessionHeader } from '@dsh-keel/dsh-session'
import { cardOf } from './cards.ts'
import { diffLines } from './diff.ts'
import { describeCompaction, describeRetry, describeSpend, describeTurnEnd } from './format.ts'
import { imagesIn } from './log.ts'
import type { SessionView } from './session-view.ts'
import type { CallEntry, Entry } from './types.ts'

const DIFF_SIGNS = { same: ' ', added: '+', removed: '-', gap: '@@ ' }

/**
 * The conversation as a document, without reasoning and what plugins told the model.
 * The model's answers are Markdown and stay so. Everything else is fenced or quoted as code.
 * @param images The bytes of images in base64, by id. Each is written once, at the end.
 */
export function toMarkdown(
  { id, cwd }: Pick<SessionHeader, 'id' | 'cwd'>,
  view: SessionView,
  images?: ReadonlyMap<string, string>,
): string {
  const { title, model } = view.status
  const facts = Object.entries({ Title: title, Folder: cwd, Model: model })
    .flatMap(([label, value]) => (value ? [`- ${label}: ${code(value)}`] : []))
    .concat(`- Tokens: ${describeSpend(view.status)}`)
  const blocks = [`# Session ${code(id)}`, facts.join('\n')]
  const definitions = new Map<string, string>()
  let turn = 0
  for (const entry of view.entries) {
    if (entry.turn !== turn) blocks.push(`## Turn ${(turn = entry.turn)}`)
    blocks.push(...blocksOf(entry))
    const shown =
      entry.kind === 'call' ? imagesIn(entry.result?.content) : entry.kind === 'user' && !entry.from && entry.images
    for (const { attachmentId: imageId, mediaType = '' } of shown || []) {
      if (!images?.has(imageId) || !/^image\/(?:png|jpeg|webp|gif)$/.test(mediaType)) continue
      blocks.push(`![image][${imageId}]`)
      definitions.set(imageId, `[${imageId}]: data:${mediaType};base64,${images.get(imageId)}`)
    }
  }
  return `${[...blocks, ...definitions.values()].join('\n\n')}\n`
}

function blocksOf(entry: Entry): string[] {
  switch (entry.kind) {
    case 'user':
      return entry.from ? [] : ['**User**', fence(entry.text)]
    case 'assistant':
      return entry.text && entry.state !== 'discarded' ? ['**Assistant**', closeFences(entry.text.trim())] : []
    case 'call':
      return callBlocks(entry)
    case 'command':
      return [`**Command** ${code(entry.line)}`, ...(entry.text ? [fence(entry.text)] : [])]
    case 'retry':
      return [`> ${code(describeRetry(entry))}`]
    case 'compaction':
      return [`> ${code(describeCompaction(entry))}`]
    case 'notice':
      return [`> ${code(entry.text)}`]
    case 'turn-end':
      return entry.reason.kind === 'completed' ? [] : [`> ${code(describeTurnEnd(entry.reason))}`]
  }
}

function callBlocks(call: CallEntry): string[] {
  const { diffs, command, output } = cardOf(call)
  const outcome = call.error ? ` failed with ${code(call.error.code)}` : call.result ? '' : ' has no result'
  const changes = diffs.map((diff) =>
    fence([`+++ ${diff.path}`, ...diffLines(diff).map(({ kind, text }) => DIFF_SIGNS[kind] + text)].join('\n'), 'diff'),
  )
  const input = command === undefined ? fence(call.arguments || '{}', 'json') : fence(command, 'sh')
  return [
    `**Call** ${code(call.name)}${outcome}`,
    ...(changes.length > 0 ? changes : [input]),
    ...(output ? [fence(output)] : []),
  ]
}

function fence(text: string, language = 'text'): string {
  const ticks = ticksAround(text, 3)
  return `${ticks}${language}\n${text.trimEnd()}\n${ticks}`
}

function code(text: string): string {
  const ticks = ticksAround(text, 1)
  const pad = ticks.length > 1 ? ' ' : ''
  return `${ticks}${pad}${text.replace(/\s+/g, ' ')}${pad}${ticks}`
}

function ticksAround(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), least))
}

/** An answer that was cut short inside a code block would swallow the rest of the document. */
function closeFences(text: string): string {
  let open: string | undefined
  for (const [, marks = '', rest = ''] of text.matchAll(/^ {0,3}(`{3,}|~{3,})(.*)$/gm)) {
    if (!open) open = marks
    else if (marks.startsWith(open) && !rest.trim()) open = undefined
  }
  return open ? `${text}\n${open}` : text
}
