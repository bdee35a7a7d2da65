import type { Context } from '@deepseek-ai/cordis'
import { AttachmentId, type AttachmentStore, type ImageRef } from '@dsh-keel/dsh-attachment'
import { HarnessError } from '@dsh-keel/dsh-common'
import { createApi, readBody, type Api } from '../http/api.ts'

/** The page uploads an image as soon as it is pasted, and a message then carries only its reference. */
export function imageRoutes(ctx: Context): Api {
  const store = (): AttachmentStore => {
    const attachments = ctx.get('attachments')
    if (attachments) return attachments
    throw new HarnessError(
      'This configuration takes no images. Add the row @deepseek-ai/dsh-attachment-local.',
      'NO_ATTACHMENTS',
    )
  }
  return createApi()
    .post('/images', async (c) => {
      const { maxImageBytes } = store().imageLimits
      const tooLarge = new HarnessError(
        `An image may have at most ${maxImageBytes} bytes. Scale it down.`,
        'BODY_TOO_LARGE',
      )
      const data = await readBody(c, maxImageBytes, () => tooLarge)
      return c.json(await store().saveImage({ data, name: c.req.query('name') }))
    })
    .get('/images/:id', async (c) => {
      const { data } = await store().readImage({ attachmentId: AttachmentId(c.req.param('id')) } as ImageRef)
      // The browser tells the type of an image from its bytes, and with this type never opens them as a page.
      return c.body(data as Uint8Array<ArrayBuffer>, 200, { 'content-type': 'application/octet-stream' })
    })
}
