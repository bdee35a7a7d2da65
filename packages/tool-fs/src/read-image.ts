import { basename } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { AttachmentStore, ImageRef } from '@dsh-keel/dsh-attachment'
import type { FsTarget } from '@dsh-keel/dsh-fs'
import type { ContentBlock, ImageBlock } from '@dsh-keel/dsh-llm'
import { defineTool, type ToolDefinition, type ToolExecution } from '@dsh-keel/dsh-tools'
import { exactPath, FILE_PATH, sessionPolicy, targetOf } from './access.ts'

export function readImageTool(ctx: Context): ToolDefinition {
  return defineTool({
    name: 'read_image',
    description: 'Look at a PNG, JPEG, WebP or GIF file.',
    parameters: { file_path: FILE_PATH },
    output: {
      schema: {
        type: 'object',
        additionalProperties: false,
        properties: {
          path: { type: 'string', required: true },
          image: { type: 'object', additionalProperties: true, required: true },
        },
      },
      render: (_args, { path, image }) => renderImage(path, image),
    },
    prepareArguments: exactPath(ctx, 'file_path'),
    isConcurrencySafe: () => true,
    async execute({ file_path }, exec) {
      const target = await targetOf(ctx, file_path, exec)
      return { path: target.displayPath, image: await storeImage(ctx, ctx.attachments, target, exec) }
    },
    presentCall: ({ file_path }) => ({
      card: 'generic',
      title: `Read ${file_path}`,
      kind: 'read',
      locations: [{ path: file_path }],
    }),
  })
}

/** Reads an image file under the session's sandbox, and stores it. */
export async function storeImage(
  ctx: Context,
  attachments: AttachmentStore,
  target: FsTarget,
  { agent, signal }: ToolExecution,
): Promise<ImageRef> {
  const data = await ctx.fs.readBytes(target, signal, attachments.imageLimits.maxImageBytes, sessionPolicy(ctx, agent))
  return attachments.saveImage({ data, name: basename(target.displayPath) })
}

export function renderImage(path: string, attachment: ImageBlock['attachment']): ContentBlock[] {
  const text = `<path>${path}</path>\n<type>image</type>\n<size>${attachment.width}x${attachment.height} as shown</size>`
  return [
    { type: 'text', text },
    { type: 'image', attachment },
  ]
}
