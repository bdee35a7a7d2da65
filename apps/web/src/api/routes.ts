import Schema from '@deepseek-ai/schemastery'
import { byteStoreOf, imageEvents, imagesOf, inBase64 } from '@dsh-keel/dsh-attachment/sessions'
import { errorCode, HarnessError, usageError } from '@dsh-keel/dsh-common'
import { deleteSession, listModelNames } from '@dsh-keel/dsh-conversation'
import { imagesIn, toMarkdown } from '@dsh-keel/dsh-session-view'
import { createApi, done, numberIn, readJson, streamLines, wholeNumber, type Api, type Call } from '../http/api.ts'
import type { Feed } from '../live/feed.ts'
import { batchRoutes } from './batches.ts'
import { changeRoutes } from './changes.ts'
import { halfRoutes } from './halves.ts'
import { imageRoutes } from './images.ts'
import { entryDetail, requestOf, stepDetail } from './inspection.ts'
import { jobRoutes } from './jobs.ts'
import { listSessions } from './listing.ts'
import { relativesOf, writable } from './relatives.ts'
import type { Services } from './services.ts'
import { settingsRoutes } from './settings.ts'
import { choicesOf } from './state.ts'
import { updateOf, updatesOf } from './stream.ts'

const DEFAULT_LIST_LIMIT = 100

const SETTINGS = {
  model: Schema.string(),
  effort: Schema.string(),
  permission: Schema.string(),
  plan: Schema.boolean(),
}
const SETTINGS_BODY = Schema.object(SETTINGS)
const IMAGE = Schema.object({
  attachmentId: Schema.string().required(),
  mediaType: Schema.string(),
  name: Schema.string(),
  bytes: Schema.natural(),
  width: Schema.natural(),
  height: Schema.natural(),
})
const MESSAGE_BODY = Schema.object({
  ...SETTINGS,
  text: Schema.string().required(),
  images: Schema.array(IMAGE),
  rpcId: Schema.string().max(100),
})
const TITLE_BODY = Schema.object({ title: Schema.string().max(200).required() })
const DRAFT_BODY = Schema.object({ value: Schema.string().default('') })
const FORK_BODY = Schema.object({ atTurn: Schema.natural() })
const ANSWER_BODY = Schema.object({
  decision: Schema.string(),
  reason: Schema.string(),
  answers: Schema.array(
    Schema.object({ id: Schema.string().required(), selected: Schema.array(String), custom: Schema.string() }),
  ),
})

/** Everything below `/api`. A new group of routes gets a file of its own and a line here. */
export function apiRoutes(services: Services): Api {
  return createApi()
    .route('/', sessionRoutes(services))
    .route('/', chatRoutes(services))
    .route('/', inspectorRoutes(services))
    .route('/', draftRoutes(services))
    .route('/', batchRoutes(services.ctx))
    .route('/', changeRoutes(services))
    .route('/', jobRoutes(services))
    .route('/', settingsRoutes(services.ctx))
    .route('/', halfRoutes(services))
    .route('/', imageRoutes(services.ctx))
}

function sessionRoutes(services: Services): Api {
  const { chats, feeds } = services
  return createApi()
    .get('/sessions', async (c) => {
      const query = c.req.query('q')?.trim() ?? ''
      const limit = numberIn(c, 'limit') ?? DEFAULT_LIST_LIMIT
      return c.json(await listSessions(services, { query, limit, signal: c.req.raw.signal }))
    })
    .get('/sessions/:id', async (c) =>
      c.json(updateOf(services, await feeds.get(c.req.param('id')), c.req.query('since'))),
    )
    .get('/sessions/:id/stream', async (c) => {
      const feed = await feeds.get(c.req.param('id'))
      return streamLines(c, (signal) => updatesOf(services, feed, c.req.query('since'), signal))
    })
    .get('/sessions/:id/export', (c) => exportSession(services, c.req.param('id'), c))
    .post('/sessions/:id/fork', async (c) => {
      const { atTurn } = await readJson(c, FORK_BODY)
      const { id } = await chats.open({ resume: c.req.param('id'), fork: true, atTurn: atTurn ?? undefined })
      return c.json({ id })
    })
    .post('/sessions/:id/title', async (c) => {
      const id = await writable(services, c.req.param('id'))
      return done(c, chats.rename(id, (await readJson(c, TITLE_BODY)).title))
    })
    .post('/sessions/:id/release', (c) => done(c, chats.release(c.req.param('id'))))
    .delete('/sessions/:id', (c) => done(c, closeAndDelete(services, c.req.param('id'))))
}

function chatRoutes(services: Services): Api {
  const { ctx, chats, plugins, prompts } = services
  const sendMessage = async (c: Call, id?: string): Promise<Response> => {
    const message = await readJson(c, MESSAGE_BODY)
    plugins.assertAccepted()
    if (id === undefined && services.startsPlanning) message.plan ??= true
    return c.json(await chats.send(id && (await writable(services, id)), message))
  }
  return createApi()
    .get('/choices', async (c) => c.json(await choicesOf(services, c.req.query('session') ?? null)))
    .get('/models', async (c) =>
      c.json(await listModelNames(ctx.llm, c.req.raw.signal, c.req.queries('provider') ?? [])),
    )
    .post('/sessions', (c) => sendMessage(c))
    .post('/sessions/:id/messages', (c) => sendMessage(c, c.req.param('id')))
    .post('/sessions/:id/cancel', (c) => {
      const chat = chats.peek(c.req.param('id'))
      chat?.cancel()
      // They stay queued until the page takes them back, so a lost reply loses none.
      return c.json({ unsent: chat?.queued.map(({ id, text }) => ({ id, text })) ?? [] })
    })
    .delete('/sessions/:id/queue/:message', async (c) => {
      const { id, message } = c.req.param()
      const taken = (await chats.get(await writable(services, id))).takeBack(message)
      return c.json({ text: taken?.text, images: imagesIn(taken?.blocks) })
    })
    .post('/sessions/:id/settings', async (c) => {
      const id = await writable(services, c.req.param('id'))
      await (await chats.get(id)).configure(await readJson(c, SETTINGS_BODY))
      // A choice made during a turn may not be in the log yet.
      return done(c, services.feeds.peek(id)?.notify())
    })
    .post('/prompts/:id', async (c) => done(c, prompts.answer(c.req.param('id'), await readJson(c, ANSWER_BODY))))
}

function draftRoutes({ chats, drafts }: Services): Api {
  return createApi()
    .get('/drafts/:id', async (c) => c.json(await drafts.list(c.req.param('id'))))
    .post('/drafts/:id/:tab', async (c) => {
      const { id, tab } = c.req.param()
      const { value } = await readJson(c, DRAFT_BODY)
      await drafts.save(id, tab, value)
      return done(c, value && chats.keepForDraft(id))
    })
}

function inspectorRoutes(services: Services): Api {
  const { ctx, feeds, plugins } = services
  const placeOf = async (c: Call<'/:id/:index'>): Promise<[Feed, number]> => [
    await feeds.get(c.req.param('id')),
    wholeNumber(c.req.param('index'), 'An index'),
  ]
  return createApi()
    .get('/plugins', (c) => c.json(plugins.rows()))
    .post('/plugins/accept', (c) => done(c, plugins.acceptFailures()))
    .get('/sessions/:id/relatives', async (c) => c.json(await relativesOf(services, c.req.param('id'))))
    .get('/sessions/:id/entries/:index', async (c) => c.json(entryDetail(ctx, ...(await placeOf(c)))))
    .get('/sessions/:id/steps/:index', async (c) => c.json(stepDetail(...(await placeOf(c)))))
    .get('/sessions/:id/steps/:index/request', async (c) => {
      const request = requestOf(...(await placeOf(c)))
      return c.json({ ...request, messages: request.messages.slice(numberIn(c, 'from'), numberIn(c, 'to')) })
    })
}

async function closeAndDelete({ ctx, chats, drafts, feeds }: Services, id: string): Promise<void> {
  const wasOpen = ctx.sessions.get(id) !== undefined
  await chats.release(id)
  await deleteSession(ctx, id).catch((error: unknown) => {
    // A session in which nothing has been said yet was never stored.
    if (!wasOpen || errorCode(error) !== 'SESSION_NOT_FOUND') throw error
  })
  await drafts.forget(id)
  feeds.forget(id, new HarnessError('This session has been deleted.', 'SESSION_NOT_FOUND'))
}

async function exportSession({ ctx, feeds }: Services, id: string, c: Call): Promise<Response> {
  const format = c.req.query('format') ?? 'markdown'
  if (format !== 'markdown' && format !== 'jsonl') throw usageError('The format must be markdown or jsonl.')
  const open = ctx.sessions.get(id)
  if (open) await ctx.sessions.flush(open)
  const { events } = open ?? (await ctx.sessionPersistence.readFrom(id, 0))
  const { found } = await imagesOf(events, [byteStoreOf(ctx)])
  if (format === 'markdown') {
    const { header, view } = await feeds.get(id)
    return c.body(toMarkdown(header, view, inBase64(found)), 200, { 'content-type': 'text/markdown; charset=utf-8' })
  }
  const { content } = await ctx.sessionPersistence.readRaw(id)
  // A running session may have grown since its events were read, so the lines are counted. The first is the header.
  const lines = imageEvents(found, content.split('\n').length - 2, events.at(-1)?.time).map(
    (event) => `${JSON.stringify(event)}\n`,
  )
  return c.body(content + lines.join(''), 200, { 'content-type': 'application/x-ndjson; charset=utf-8' })
}
