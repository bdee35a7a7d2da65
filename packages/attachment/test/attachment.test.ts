import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { runTask } from '@dsh-keel/dsh-agent'
import { createUserMessage, LlmError } from '@dsh-keel/dsh-llm'
import Jsonl from '@dsh-keel/dsh-session-persistence-jsonl'
import { expect, it } from 'vitest'
import { start } from '../../../test/app.ts'
import Attachments from '../src/local.ts'
import { noise, photo, png, redAt, webp } from './support.ts'

/** An app whose model refuses the requests that `refuses` picks, as a provider would. */
async function setUp({ info = {}, refuses = () => false, plugins = [], message = 'Could not process it' } = {}) {
  const app = await start({ plugins: (cwd) => [[Jsonl, { root: join(cwd, 'sessions') }], Attachments, ...plugins] })
  const requests = []
  app.model.resolveModel = async (provider, id) => ({ provider, id, name: id, ...info })
  app.model.stream = async function* ({ messages }) {
    const blocks = messages.flatMap(({ content }) => content)
    const images = blocks.filter(({ type }) => type === 'image').map(({ attachment }) => attachment)
    requests.push({ messages, images, notes: blocks.flatMap(({ text }) => (text?.startsWith('[Image') ? text : [])) })
    if (refuses(images)) throw new LlmError(message, 'INVALID_REQUEST', { status: 400 })
    yield { type: 'text-delta', index: 0, text: 'seen' }
    yield { type: 'finish', reason: { kind: 'stop' } }
  }
  const show = (...attachments) =>
    app.run(
      createUserMessage({
        content: attachments.map((attachment) => ({ type: 'image', attachment })),
        source: { kind: 'user' },
      }),
    )
  const save = (name, data = png(4, 4)) => app.ctx.attachments.saveImage({ data, name })
  const files = () =>
    readdirSync(join(app.cwd, 'attachments'), { recursive: true }).filter((path) => /[0-9a-f]{64}$/.test(path))
  return { ...app, requests, show, save, files, store: app.ctx.attachments }
}

it('stores an image once, keeps its bytes out of the log, and sends them to the model', async () => {
  const { save, show, store, requests, files, events, run, cwd } = await setUp()
  const data = png(40, 30)
  const [ref] = [await save('a.png', data), await save('b.png', data)]
  expect(ref).toMatchObject({ mediaType: 'image/png', width: 40, height: 30, bytes: data.length, name: 'a.png' })
  expect([files().length, (await store.readImage(ref)).data]).toEqual([1, data])

  await show(ref)
  await run('and again')
  expect(requests[0].images).toEqual([{ ...ref, data: data.toString('base64') }])
  expect(requests[1].messages[0]).toBe(requests[0].messages[0])
  expect(JSON.stringify(events('user/message'))).not.toContain(data.toString('base64'))

  writeFileSync(join(cwd, 'attachments', files()[0]), 'other')
  await expect(store.readImage(ref)).rejects.toMatchObject({ code: 'ATTACHMENT_CORRUPT' })
  await expect(store.readImage({ attachmentId: '../../x' })).rejects.toMatchObject({ code: 'ATTACHMENT_NOT_FOUND' })
})

it('scales what a provider would refuse, and turns a photo upright', async () => {
  const { save, store } = await setUp()
  expect(await save('tall', png(10, 8001))).toMatchObject({ width: 2, height: 2000 })
  const small = await store.readImageRequest(await save('noise', noise(200)), { maxBytes: 9000 })
  expect([small.ref.mediaType, small.data.length <= 9000]).toEqual(['image/jpeg', true])
  expect((await store.readImageRequest(await save('w', webp(40, 40)), { maxPixels: 400 })).ref).toMatchObject({
    mediaType: 'image/png',
    width: 20,
  })
  for (const [orientation, width, x, y] of [
    [3, 32, 29, 13],
    [6, 16, 13, 2],
    [8, 16, 2, 29],
  ]) {
    const { ref, data } = await store.readImage(await save('photo', photo(orientation)))
    expect([ref.width, redAt(data, x, y) > 200, redAt(data, 2, 2) < 50]).toEqual([width, true, true])
  }
})

it('says what is wrong with an image that it cannot take', async () => {
  const { store } = await setUp()
  const huge = png(1, 1)
  huge.writeUInt32BE(60_000, 16)
  huge.writeUInt32BE(60_000, 20)
  const codeOf = (input) => store.saveImage(input).catch(({ code }) => code)
  expect(await codeOf({ data: Buffer.from('plain text') })).toBe('INVALID_IMAGE')
  expect(await codeOf({ data: noise(30).subarray(0, 500) })).toBe('INVALID_IMAGE')
  expect(await codeOf({ data: Buffer.from('<svg width="1" height="1"></svg>') })).toBe('UNSUPPORTED_IMAGE_TYPE')
  expect(await codeOf({ data: png(1, 1), mediaType: 'image/gif' })).toBe('IMAGE_TYPE_MISMATCH')
  expect(await codeOf({ data: huge })).toBe('IMAGE_TOO_LARGE')
  await expect(store.saveImages(Array(21).fill({ data: huge }))).rejects.toMatchObject({ code: 'TOO_MANY_IMAGES' })
})

it('mends the inline images of old logs, and tells the model about those that it cannot mend', async () => {
  const { show, requests } = await setUp()
  const inline = (data, name) => ({ mediaType: 'image/jpeg', data: data.toString('base64'), name })
  await show(inline(png(10, 8001), 'tall'), inline(Buffer.from('junk'), 'junk'), {
    attachmentId: `sha256:${'0'.repeat(64)}`,
    name: 'lost',
  })
  expect(requests[0].images).toMatchObject([{ mediaType: 'image/png', height: 2000 }])
  expect(requests[0].notes).toEqual([
    expect.stringContaining('junk is not a PNG'),
    expect.stringContaining('lost is missing'),
  ])
})

it('tells a model without vision what it cannot see', async () => {
  const { show, save, requests, warnings } = await setUp({ info: { inputModalities: ['text'] } })
  await show(await save('shot.png'))
  expect(warnings).toEqual([expect.stringContaining('takes only text')])
  expect(requests).toMatchObject([{ images: [], notes: ['[Image shot.png not shown: this model takes only text]'] }])
})

it('goes on without an image that the provider refuses, keeps the others, and remembers after a fork', async () => {
  const { show, save, requests, warnings, ctx, agent } = await setUp({
    refuses: (images) => images.some(({ name }) => name === 'bad'),
  })
  const ref = await save('good')
  await show(ref)
  expect(await show({ ...ref, name: 'bad' })).toMatchObject({ text: 'seen' })
  expect(warnings).toEqual([
    expect.stringContaining('does not see bad: the provider refused it (Could not process it)'),
  ])

  requests.length = 0
  const fork = await ctx.agents.create({ seed: agent.session.events })
  await runTask(fork.agent, 'go on')
  expect(requests).toMatchObject([{ images: [{ name: 'good' }], notes: [expect.stringContaining('bad not shown')] }])
})

it('blames no image for a request that fails without them too', async () => {
  const { show, save, events } = await setUp({ refuses: () => true })
  expect((await show(await save('a'))).reason).toMatchObject({ kind: 'error', error: { code: 'INVALID_REQUEST' } })
  expect(events('attachment/refused')).toEqual([])
})

it('leaves out the oldest images in batches, so that the cache breaks seldom', async () => {
  const { show, save, requests } = await setUp({ info: { imageLimits: { maxImages: 4 } } })
  const ref = await save('a')
  for (let n = 1; n <= 7; n++) await show({ ...ref, name: `${n}` })
  expect(requests.map(({ images }) => images.map(({ name }) => name).join(''))).toEqual([
    '1',
    '12',
    '123',
    '1234',
    '45',
    '456',
    '4567',
  ])
})

it('keeps the bytes in the store that a plugin provides', async () => {
  const kept = new Map()
  const bytes = { put: async (id, data) => void kept.set(id, data), get: async (id) => kept.get(id) }
  const { save, show, requests } = await setUp({
    plugins: [{ apply: (ctx) => void ctx.provide('keelAttachmentBytes', bytes) }],
  })
  await show(await save('a'))
  expect([kept.size, requests[0].images.length]).toEqual([1, 1])
})

it.each([
  'Groq answered 400: Too many images provided. This model supports up to 4 images',
  'Mistral answered 400: Total number of images exceeds the maximum allowed of 4.',
  'Exceeded maximum number of images (4) allowed in the request.',
  'At most 4 image(s) may be provided in one request.',
  'claude-opus-5-5: too many images and documents: 6 + 0 > 4',
])('keeps as many images as the provider says that it takes: %s', async (message) => {
  const { show, save, requests, warnings } = await setUp({ refuses: (images) => images.length > 4, message })
  const ref = await save('a')
  await show(...[1, 2, 3, 4, 5, 6].map((n) => ({ ...ref, name: `${n}` })))
  await show({ ...ref, name: '7' })
  expect(requests.map(({ images }) => images.map(({ name }) => name).join(''))).toEqual(['123456', '3456', '67'])
  expect(warnings).toEqual([expect.stringContaining('sees only the last ones')])
})
