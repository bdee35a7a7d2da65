import type { Context } from '@deepseek-ai/cordis'
import { isImagePath } from '@dsh-keel/dsh-attachment'
import { count, Dispatcher, isRecord } from '@dsh-keel/dsh-common'
import { FsError } from '@dsh-keel/dsh-fs'
import { textOf } from '@dsh-keel/dsh-llm'
import { defineTool, ToolArgsError, type ToolDefinition } from '@dsh-keel/dsh-tools'
import { exactPath, FILE_PATH, sessionPolicy, targetOf } from './access.ts'
import { contentOf, envelope } from './envelope.ts'
import { Digest } from './observations.ts'
import { MAX_PAGE_LINES, Pager, type Page } from './page.ts'
import { renderImage, storeImage } from './read-image.ts'

const PAGE = {
  type: 'object',
  additionalProperties: false,
  properties: {
    path: { type: 'string', required: true },
    offset: { type: 'integer', required: true },
    lines: {
      type: 'array',
      required: true,
      items: {
        type: 'object',
        additionalProperties: false,
        properties: { number: { type: 'integer', required: true }, text: { type: 'string', required: true } },
      },
    },
    totalLines: { type: 'integer', required: true },
    digest: { type: 'string' },
    /** Set when the file is not UTF-8 and its encoding could not be told for certain. */
    guessedEncoding: { type: 'string' },
    /** Set when the sandbox has left the file's secrets out. */
    masked: { type: 'boolean' },
    /** Set for an image, which has no lines. */
    image: { type: 'object', additionalProperties: true },
  },
} as const

const MASKED_NOTE = '\n(The sandbox leaves the secrets out of this file, for commands too, and it cannot be changed.)'

export function readTool(ctx: Context): ToolDefinition {
  const events = new Dispatcher(ctx)
  return defineTool({
    name: 'read',
    description: `Read a text file, with line numbers. A call gives up to ${MAX_PAGE_LINES} lines or 50 KiB, and says where to go on.`,
    parameters: {
      file_path: FILE_PATH,
      offset: { type: 'number', description: 'The first line to read, from 1.' },
      limit: { type: 'number', description: 'How many lines to read.' },
    },
    output: {
      schema: PAGE,
      render: (_args, page) =>
        page.image
          ? renderImage(page.path, page.image)
          : envelope(
              page.path,
              renderPage(page) + encodingNote(page.guessedEncoding) + (page.masked ? MASKED_NOTE : ''),
            ),
      presentationMeta: (_args, { lines: _logged, ...rest }) => rest,
    },
    prepareArguments: exactPath(ctx, 'file_path'),
    isConcurrencySafe: () => true,
    async execute({ file_path, offset = 1, limit = MAX_PAGE_LINES }, exec) {
      for (const [name, value] of Object.entries({ offset, limit })) {
        if (!Number.isInteger(value) || value < 1) throw new ToolArgsError([`${name} must be a whole number from 1`])
      }
      const { agent, signal } = exec
      const policy = sessionPolicy(ctx, agent)
      const target = await targetOf(ctx, file_path, exec)
      const path = target.displayPath

      // The version is taken first, so that a change during the read makes it stale.
      const info = await ctx.fs.stat(target, signal, policy)
      if (!info) {
        events.emit(agent, 'fs/observed', target, { kind: 'absent' }, exec)
        throw new FsError(`"${path}" does not exist. Use glob to look for it.`, 'FS_NOT_FOUND')
      }
      const attachments = isImagePath(path) && ctx.get('attachments')
      if (attachments) {
        const image = await storeImage(ctx, attachments, target, exec)
        events.emit(agent, 'fs/observed', target, { kind: 'present', version: info.version }, exec)
        return { path, offset, lines: [], totalLines: 0, image }
      }
      const pager = new Pager(offset, limit)
      const digest = new Digest()
      const stream = await ctx.fs.streamText(target, signal, policy)
      for await (const chunk of stream) {
        pager.push(chunk)
        digest.add(chunk)
      }
      const page = pager.finish()
      if (offset > Math.max(page.totalLines, 1)) {
        const message = `offset ${offset} is past the end of "${path}", which has ${count(page.totalLines, 'line')}.`
        throw new FsError(message, 'FS_NOT_FOUND')
      }
      // Text without its secrets must not count as a read, or a write with wider access could replace the file with it.
      if (stream.masked) return { path, offset, ...page, masked: true }
      events.emit(agent, 'fs/observed', target, { kind: 'present', version: info.version }, exec)
      const guessedEncoding = stream.encoding?.confident === false ? stream.encoding.name : undefined
      return { path, offset, ...page, digest: digest.finish(), guessedEncoding }
    },
    presentCall: ({ file_path, offset = 1 }) => ({
      card: 'generic',
      title: `Read ${file_path}`,
      kind: 'read',
      locations: [{ path: file_path, line: offset }],
    }),
    presentResult(_args, { content, meta }) {
      const text = contentOf(textOf(content))
      if (text === undefined || !isRecord(meta)) return undefined
      const lines = [...text.matchAll(/(?:^|\n)(\d+): ([^\n]*)/g)].map(([, n, line]) => ({ number: +n!, text: line }))
      const { path, offset, totalLines } = meta
      return { card: 'read', path, offset, totalLines, lines, content: [{ type: 'text', text }] }
    },
  })
}

function encodingNote(guess: string | undefined): string {
  if (!guess) return ''
  return `\n(The file is not valid UTF-8. It is shown as ${guess}, which is a guess, so characters outside ASCII may be wrong. An edit keeps their bytes.)`
}

function renderPage({ offset, lines, totalLines }: Page & { offset: number }): string {
  const last = offset + lines.length - 1
  const footer =
    last < totalLines
      ? `(Showing lines ${offset}-${last} of ${totalLines}. Use offset=${last + 1} to continue.)`
      : `(End of file - total ${totalLines} lines)`
  return lines.length === 0
    ? footer
    : `${lines.map(({ number, text }) => `${number}: ${text}`).join('\n')}\n\n${footer}`
}
