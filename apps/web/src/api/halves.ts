// What browser halves ask of the server: the list of halves, remote calls, events and a session's projections.
import { createHash } from 'node:crypto'
import Schema from '@deepseek-ai/schemastery'
import type {} from '@dsh-keel/dsh-commands'
import { errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import type {} from '@dsh-keel/dsh-credentials/service'
import { Session } from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-session-services/projections'
import type {} from '@dsh-keel/dsh-settings'
import { invokeRemote } from '@dsh-keel/dsh-typert/invoke'
import type { Boot, HalfSession, News } from '../halves/offer.ts'
import { findHalves, revisionOf } from '../halves/packages.ts'
import { createApi, numberIn, readJson, type Api } from '../http/api.ts'
import { listSessions } from './listing.ts'
import { writable } from './relatives.ts'
import type { Services } from './services.ts'
import { sessionCalls } from './session-calls.ts'
import { activityOf } from './state.ts'

/** Halves send whole files in a call, such as a pack of pictures. */
const MAX_CALL_BYTES = 32 * 1024 * 1024
const KEPT_EVENTS = 200
const LISTED_SESSIONS = 100
/** These say only that something changed, and hold no value. */
const FORWARDED = [
  'settings/document-updated',
  'credentials/updated',
  'credentials/reference-updated',
  'commands/change',
] as const

const REMOTE_BODY = Schema.object({ args: Schema.dict(Schema.any()) })
const COMMAND_BODY = Schema.object({ line: Schema.string().required() })
const RPC_BODY = Schema.object({
  channel: Schema.string().required(),
  endpoint: Schema.string().required(),
  payload: Schema.any(),
})

export function halfRoutes(services: Services): Api {
  const { ctx, chats, plugins, pluginToken } = services
  const events: News['events'] = []
  let eventCount = 0
  for (const name of FORWARDED) {
    ctx.on(name, (...args: unknown[]) => {
      eventCount++
      if (events.push([name, ...args]) > KEPT_EVENTS) events.shift()
    })
  }
  const chatOf = async (id: string): ReturnType<typeof chats.get> => {
    plugins.assertAccepted()
    return chats.get(await writable(services, id))
  }
  const lookUp = async (kind: string, id: string): Promise<unknown> =>
    kind === 'agent' ? (await chatOf(id)).agent : (await chatOf(id)).session

  const proxy = ctx.get('apiProxy')
  if (proxy) ctx.effect(() => ((proxy.calls = sessionCalls(services)), () => void (proxy.calls = undefined)))

  return createApi()
    .get('/halves', (c) => {
      const entries = findHalves(ctx).map((half) => {
        const [{ id, rows }, rev] = [half, revisionOf(half)]
        return { id, rows, rev, url: `/plugins/${id}/client.js?rev=${rev}` }
      })
      return c.json({ entries, token: pluginToken, cwd: chats.cwd, eventCount } satisfies Boot)
    })
    .get('/halves/events', (c) => {
      const missed = eventCount - (numberIn(c, 'since') ?? 0)
      const sessions = sessionsRevisionOf(services)
      return c.json({ eventCount, events: missed > 0 ? events.slice(-missed) : [], sessions } satisfies News)
    })
    .get('/halves/sessions', async (c) => c.json(await sessionsOf(services, c.req.raw.signal)))
    .post('/halves/remote/:namespace/:method', async (c) => {
      const { args } = await readJson(c, REMOTE_BODY, MAX_CALL_BYTES)
      await ctx.get('keelLaunch')?.need('typert')
      return c.json(await invokeRemote(ctx, { ...c.req.param(), args, signal: c.req.raw.signal, lookUp }))
    })
    .post('/halves/rpc', async (c) => {
      const { channel, endpoint, payload } = await readJson(c, RPC_BODY, MAX_CALL_BYTES)
      const handler = ctx.get('webServer')?.channelFor(channel)
      if (!handler) throw new HarnessError(`No plugin answers on the channel ${channel}.`, 'not-found')
      try {
        return c.json((await handler(endpoint, payload, c.req.raw.signal)) ?? { ok: true })
      } catch (error) {
        throw new HarnessError(errorMessage(error), 'internal')
      }
    })
    .post('/halves/sessions/:id/command', async (c) => {
      const { line } = await readJson(c, COMMAND_BODY)
      const { agent } = await chatOf(c.req.param('id'))
      return c.json({ value: await ctx.get('commands')?.execute(agent, line, [], c.req.raw.signal) })
    })
    .get('/halves/sessions/:id/projections', async (c) => c.json(await projectionsOf(services, c.req.param('id'))))
}

/** Changes when a session that is open here starts or ends a turn, waits for a person or gets a title. */
function sessionsRevisionOf(services: Services): string {
  const states = services.ctx.sessions
    .list()
    .map((session) => [
      session.id,
      activityOf(services, session.id),
      session.latest('turn/end')?.seq,
      session.latest('session/title')?.seq,
    ])
  return createHash('sha256').update(JSON.stringify(states)).digest('base64')
}

/** Only the sessions that are open here have their projections, since each of the others would mean reading a log. */
async function sessionsOf(services: Services, signal: AbortSignal): Promise<HalfSession[]> {
  const { ctx, prompts } = services
  const { sessions } = await listSessions(services, { query: '', limit: LISTED_SESSIONS, signal })
  return sessions.map(({ id, title, cwd, updatedAt, activity }) => {
    const [open, [prompt]] = [ctx.sessions.get(id), prompts.of(id)]
    return {
      id,
      title,
      displayTitle: title,
      cwd,
      updatedAt,
      running: activity !== 'idle',
      pendingInteraction: open && prompt && (prompt.kind === 'approval' ? 'approval' : 'question'),
      projectionValues: open && ctx.get('sessionProjections')?.snapshot(open).values,
    }
  })
}

/** A session that is not open here is folded from its log, since looking at it must not take its lock. */
async function projectionsOf({ ctx, feeds }: Services, id: string): Promise<object> {
  const { header, events } = await feeds.get(id)
  return ctx.get('sessionProjections')?.snapshot(ctx.sessions.get(id) ?? Session.restore(header, events)).values ?? {}
}
