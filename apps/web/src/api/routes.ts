import Schema from '@deepseek-ai/schemastery'
import { byteStoreOf, imageEvents, imagesOf, inBase64 } from '@dsh-keel/dsh-attachment/sessions'
import { errorCode, HarnessError, usageError } from '@dsh-keel/dsh-common'
import { deleteSession, listModelNames } from '@dsh-keel/dsh-conversation'
import { imagesIn, toMarkdown } from '@dsh-keel/dsh-session-view'
import { readJson, send } from '../http/messages.ts'
import { wholeNumber, type Exchange, type Routes } from '../http/router.ts'
import type { Sent } from '../protocol.ts'
import { changeRoutes } from './changes.ts'
import { imageRoutes } from './images.ts'
import { entryDetail, requestOf, stepDetail } from './inspection.ts'
import { listSessions } from './listing.ts'
import { relativesOf } from './relatives.ts'
import type { Services } from './services.ts'
import { choicesOf } from './state.ts'
import { streamSession, updateOf } from './stream.ts'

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

export function apiRoutes(services: Services): Routes {
  return {
    ...sessionRoutes(services),
    ...chatRoutes(services),
    ...inspectorRoutes(services),
    ...draftRoutes(services),
    ...changeRoutes(services),
    ...imageRoutes(services.ctx),
  }
}

function sessionRoutes(services: Services): Routes {
  const { chats, feeds } = services
  return {
    'GET /api/sessions': ({ query, signal }) =>
      listSessions(services, {
        query: query.get('q')?.trim() ?? '',
        limit: numberIn(query, 'limit') ?? DEFAULT_LIST_LIMIT,
        signal,
      }),
    'GET /api/sessions/:id': async ({ query }, id) => updateOf(services, await feeds.get(id), query.get('since')),
    'GET /api/sessions/:id/stream': async (exchange, id) => streamSession(services, await feeds.get(id), exchange),
    'GET /api/sessions/:id/export': (exchange, id) => exportSession(services, id, exchange),
    'POST /api/sessions/:id/fork': async ({ request }, id) => {
      const { atTurn } = await readJson(request, FORK_BODY)
      return { id: (await chats.open({ resume: id, fork: true, atTurn: atTurn ?? undefined })).id }
    },
    'POST /api/sessions/:id/title': async ({ request }, id) =>
      chats.rename(await writable(services, id), (await readJson(request, TITLE_BODY)).title),
    'POST /api/sessions/:id/release': (_, id) => chats.release(id),
    'DELETE /api/sessions/:id': (_, id) => closeAndDelete(services, id),
  }
}

function chatRoutes(services: Services): Routes {
  const { ctx, chats, plugins, prompts } = services
  const sendMessage = async ({ request }: Exchange, id?: string): Promise<Sent> => {
    const message = await readJson(request, MESSAGE_BODY)
    plugins.assertAccepted()
    return chats.send(id && (await writable(services, id)), message)
  }
  return {
    'GET /api/choices': ({ query }) => choicesOf(services, query.get('session')),
    'GET /api/models': ({ query, signal }) => listModelNames(ctx.llm, signal, query.getAll('provider')),
    'POST /api/sessions': sendMessage,
    'POST /api/sessions/:id/messages': sendMessage,
    'POST /api/sessions/:id/cancel': (_, id) => {
      const chat = chats.peek(id)
      chat?.cancel()
      // They stay queued until the page takes them back, so a lost reply loses none.
      return { unsent: chat?.queued.map((message) => ({ id: message.id, text: message.text })) ?? [] }
    },
    'DELETE /api/sessions/:id/queue/:message': async (_, id, message) => {
      const taken = (await chats.get(await writable(services, id))).takeBack(message)
      return { text: taken?.text, images: imagesIn(taken?.blocks) }
    },
    'POST /api/sessions/:id/settings': async ({ request }, id) => {
      await (await chats.get(await writable(services, id))).configure(await readJson(request, SETTINGS_BODY))
      // A choice made during a turn may not be in the log yet.
      services.feeds.peek(id)?.notify()
    },
    'POST /api/prompts/:id': async ({ request }, id) => prompts.answer(id, await readJson(request, ANSWER_BODY)),
  }
}

function draftRoutes({ drafts }: Services): Routes {
  return {
    'GET /api/drafts/:id': (_, id) => drafts.list(id),
    'POST /api/drafts/:id/:tab': async ({ request }, id, tab) =>
      drafts.save(id, tab, (await readJson(request, DRAFT_BODY)).value),
  }
}

function inspectorRoutes(services: Services): Routes {
  const { ctx, feeds, plugins } = services
  return {
    'GET /api/plugins': () => plugins.rows(),
    'POST /api/plugins/accept': () => plugins.acceptFailures(),
    'GET /api/sessions/:id/relatives': (_, id) => relativesOf(services, id),
    'GET /api/sessions/:id/entries/:index': async (_, id, index) =>
      entryDetail(ctx, await feeds.get(id), wholeNumber(index, 'An index')),
    'GET /api/sessions/:id/steps/:index': async (_, id, index) =>
      stepDetail(await feeds.get(id), wholeNumber(index, 'An index')),
    'GET /api/sessions/:id/steps/:index/request': async ({ query }, id, index) => {
      const request = requestOf(await feeds.get(id), wholeNumber(index, 'An index'))
      return { ...request, messages: request.messages.slice(numberIn(query, 'from'), numberIn(query, 'to')) }
    },
  }
}

async function writable({ feeds }: Services, id: string): Promise<string> {
  if ((await feeds.get(id)).header.origin !== 'subagent') return id
  throw new HarnessError("A subagent's session is written only by its parent. Fork it to go on.", 'SESSION_READ_ONLY')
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

async function exportSession({ ctx, feeds }: Services, id: string, { query, response }: Exchange): Promise<void> {
  const format = query.get('format') ?? 'markdown'
  if (format !== 'markdown' && format !== 'jsonl') throw usageError('The format must be markdown or jsonl.')
  const open = ctx.sessions.get(id)
  if (open) await ctx.sessions.flush(open)
  const { events } = open ?? (await ctx.sessionPersistence.readFrom(id, 0))
  const { found } = await imagesOf(events, [byteStoreOf(ctx)])
  if (format === 'markdown') {
    const { header, view } = await feeds.get(id)
    return send(response, { type: 'text/markdown', body: toMarkdown(header, view, inBase64(found)) })
  }
  const { content } = await ctx.sessionPersistence.readRaw(id)
  // A running session may have grown since its events were read, so the lines are counted. The first is the header.
  const lines = imageEvents(found, content.split('\n').length - 2, events.at(-1)?.time).map(
    (event) => `${JSON.stringify(event)}\n`,
  )
  send(response, { type: 'application/x-ndjson', body: content + lines.join('') })
}

function numberIn(query: URLSearchParams, name: string): number | undefined {
  const text = query.get(name)
  return text === null ? undefined : wholeNumber(text, `"${name}"`)
}
