import type { Context } from '@deepseek-ai/cordis'
import { AttachmentId, type AttachmentStore, type ImageRef } from '@dsh-keel/dsh-attachment'
import { HarnessError } from '@dsh-keel/dsh-common'
import { readBody, send, UPLOAD_PATH } from '../http/messages.ts'
import type { Routes } from '../http/router.ts'

/** The page uploads an image as soon as it is pasted, and a message then carries only its reference. */
export function imageRoutes(ctx: Context): Routes {
  const store = (): AttachmentStore => {
    const attachments = ctx.get('attachments')
    if (attachments) return attachments
    throw new HarnessError(
      'This configuration takes no images. Add the row @deepseek-ai/dsh-attachment-local.',
      'NO_ATTACHMENTS',
    )
  }
  return {
    [`POST ${UPLOAD_PATH}`]: async ({ request, query }) => {
      const { maxImageBytes } = store().imageLimits
      const tooLarge = new HarnessError(
        `An image may have at most ${maxImageBytes} bytes. Scale it down.`,
        'BODY_TOO_LARGE',
      )
      const data = await readBody(request, maxImageBytes, () => tooLarge)
      return store().saveImage({ data, name: query.get('name') ?? undefined })
    },
    // The browser tells the type of an image from its bytes, and with this type never opens them as a page.
    'GET /api/images/:id': async ({ response }, id) => {
      const { data } = await store().readImage({ attachmentId: AttachmentId(id) } as ImageRef)
      send(response, { type: 'application/octet-stream', body: data })
    },
  }
}
