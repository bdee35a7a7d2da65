// What browser halves ask of the server: the list of halves, remote calls, events and a session's projections.
import Schema from '@deepseek-ai/schemastery'
import type {} from '@dsh-keel/dsh-commands'
import { errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import type {} from '@dsh-keel/dsh-credentials/service'
import { Session } from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-settings'
import { invokeRemote } from '@dsh-keel/dsh-typert/invoke'
import type { Boot } from '../halves/offer.ts'
import { findHalves, revisionOf } from '../halves/packages.ts'
import { createApi, numberIn, readJson, type Api } from '../http/api.ts'
import { writable } from './relatives.ts'
import type { Services } from './services.ts'

/** Halves send whole files in a call, such as a pack of pictures. */
const MAX_CALL_BYTES = 32 * 1024 * 1024
const KEPT_EVENTS = 200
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
  const events: unknown[][] = []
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
      return c.json({ eventCount, events: missed > 0 ? events.slice(-missed) : [] })
    })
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

/** A session that is not open here is folded from its log, since looking at it must not take its lock. */
async function projectionsOf({ ctx, feeds }: Services, id: string): Promise<object> {
  const { header, events } = await feeds.get(id)
  const projections = ctx.get('sessionProjections' as never) as
    | { snapshot(session: Session): { values: object } }
    | undefined
  return projections?.snapshot(ctx.sessions.get(id) ?? Session.restore(header, events)).values ?? {}
}
