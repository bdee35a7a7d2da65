import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent, AgentHandle, CreateAgentOptions } from '@dsh-keel/dsh-agent'
import { HarnessError, placesOf, printable, sameJson, usageError } from '@dsh-keel/dsh-common'
import {
  eventsThroughTurn,
  type CreateSessionOptions,
  type SessionEvent,
  type SessionHeader,
} from '@dsh-keel/dsh-session'
import type { SessionPersistence, StoredSession } from '@dsh-keel/dsh-session/persistence'
import type {} from '@dsh-keel/dsh-subagent/presets'
import { chooseModel, copyChoices } from './choices.ts'
import type { OpenRequest } from './types.ts'

const CHOICE_EVENTS = [
  'model/selected',
  'model/server',
  'permission/preset',
  'sandbox/mode',
  'approval/policy',
  'plan/mode',
]

export interface OpenAgentOptions extends Pick<CreateAgentOptions, 'agentOptions' | 'setup' | 'signal'> {
  /** The folder of a new session, and the one whose latest session is continued. By default, the host's. */
  cwd?: string
  /** The id for a new session. By default, a random one. */
  newId?: string
}

/**
 * Starts an agent on a new, resumed or forked session. `ctx` must inject `agents`.
 * A new session, and a fork of one that is open in this process, need no persistence row.
 */
export async function openAgent(
  ctx: Context,
  { resume, like, ...given }: OpenRequest = {},
  { cwd: folder = '', newId, ...start }: OpenAgentOptions = {},
): Promise<AgentHandle> {
  const request = { ...given, sessionId: resume ?? given.sessionId }
  checkRequest(request)
  checkPreset(ctx, request.preset)
  const cwd = resolve(placesOf(ctx).cwd, folder)
  const id = continuesSession(request) ? await chooseSession(ctx, request, cwd) : undefined
  const parent = ctx.agents.get((request.fork ? id : like) ?? '')
  // The parent is saved first, so that the new session is the latest, which is the one that --continue takes.
  if (parent) await ctx.get('sessions')?.flush(parent.session)
  let handle: AgentHandle
  if (id === undefined) {
    const header = parent?.session.header
    const meta = { cwd: header?.cwd ?? cwd, agentPreset: request.preset ?? header?.agentPreset }
    handle = await ctx.agents.create({ ...start, sessionId: newId, meta })
  } else {
    handle = request.fork
      ? await ctx.agents.create({ ...start, ...planFork(await readSession(ctx, id), request, cwd) })
      : await ctx.agents.resume({ ...start, resumeSessionId: id })
    if (!parent) warnOfOtherFolder(ctx, handle.agent.session.header, cwd)
    warnOfMissingProvider(ctx, handle.agent)
  }

  const { agent } = handle
  const { provider, model, reasoningEffort } = agent.options
  if (parent) copyChoices(ctx, parent, agent)
  // A flag such as --model may have replaced the logged choice, which must not come back at the next start.
  else if (provider && model && agent.session.latest('model/selected'))
    chooseModel(agent, { provider, model, reasoningEffort })
  return handle
}

/** Whether the request starts from an earlier session. */
export function continuesSession(request: OpenRequest): boolean {
  return Boolean(request.continue || request.fork) || (request.resume ?? request.sessionId) !== undefined
}

function checkRequest(request: OpenRequest): void {
  if (request.continue && request.sessionId !== undefined) {
    throw usageError('--continue takes the latest session and --resume names one. Give only one of them.')
  }
  if (request.fork) return
  if (request.atTurn !== undefined) throw usageError('--at-turn needs --fork: a session is never cut short in place.')
  if (request.preset !== undefined && continuesSession(request)) {
    throw usageError('A session keeps the preset that it started with. Add --fork to go on with another.')
  }
}

/** What a fork starts with. It works in its parent's folder, or in `cwd` if that is gone. */
export function planFork(
  { meta: parent, events }: StoredSession,
  { atTurn, preset }: OpenRequest,
  cwd: string,
): Required<CreateSessionOptions> {
  return {
    seed: atTurn === undefined ? events : withLatestChoices(eventsThroughTurn(events, atTurn), events),
    meta: {
      cwd: parent.cwd !== undefined && existsSync(parent.cwd) ? parent.cwd : cwd,
      agentPreset: preset ?? parent.agentPreset,
      parentSession: parent.id,
    },
  }
}

/** Going back in time keeps the latest choices, so it never brings back a wider permission. */
function withLatestChoices(kept: readonly SessionEvent[], all: readonly SessionEvent[]): SessionEvent[] {
  const latest = CHOICE_EVENTS.flatMap((type) => all.findLast((event) => event.type === type) ?? [])
  const later = latest.filter(({ seq }) => seq >= kept.length).sort((a, b) => a.seq - b.seq)
  if (!latest.some(({ type }) => type === 'model/selected')) later.push(...modelChange(kept, all))
  return kept.concat(later.map((event, index) => ({ ...event, seq: kept.length + index })))
}

/** A model that came from a flag is only in the requests' headers, so a fork that leaves those out needs it as a choice. */
function modelChange(kept: readonly SessionEvent[], all: readonly SessionEvent[]): SessionEvent[] {
  const [before, last] = [kept, all].map((events) => events.findLast((event) => event.type === 'request/header'))
  if (!last || sameJson(before?.data.header.config, last.data.header.config)) return []
  const { config, adapterDefaults } = last.data.header
  const { provider, model, reasoningEffort } = config
  const data = { provider, model, reasoningEffort: adapterDefaults?.reasoningEffort ? undefined : reasoningEffort }
  return [{ type: 'model/selected', seq: last.seq, time: last.time, data }]
}

/** A stored session may outlive its preset, but one that is asked for by name must exist. */
function checkPreset(ctx: Context, name: string | undefined): void {
  if (name === undefined || name === 'standard') return
  const presets = ctx.get('agentPresets')
  if (!presets) throw usageError('--preset needs the row @deepseek-ai/dsh-agent-presets.')
  presets.get(name)
}

async function chooseSession(ctx: Context, { sessionId }: OpenRequest, cwd: string): Promise<string> {
  if (sessionId !== undefined) {
    return ctx.get('sessions')?.get(sessionId) ? sessionId : persistenceOf(ctx).resolveId(sessionId)
  }
  // An unreadable session counts too: going on with an older one instead would be a surprise.
  const [latest] = await persistenceOf(ctx).summaries({ cwd, rootsOnly: true, limit: 1 })
  if (latest) return latest.id
  const message = `There is no session to continue in ${cwd}. "dsh sessions list" shows those of other folders.`
  throw new HarnessError(message, 'SESSION_NOT_FOUND')
}

async function readSession(ctx: Context, id: string): Promise<StoredSession> {
  const open = ctx.get('sessions')?.get(id)
  return open ? { meta: open.header, events: open.events } : persistenceOf(ctx).inspect(id)
}

export function persistenceOf(ctx: Context): SessionPersistence {
  const persistence = ctx.get('sessionPersistence')
  if (persistence) return persistence
  const fix = 'Add the row @deepseek-ai/dsh-session-persistence-jsonl.'
  throw new HarnessError(`Sessions are not stored, so none can be continued. ${fix}`, 'NO_PERSISTENCE')
}

function warnOfOtherFolder(ctx: Context, { id, cwd: own }: SessionHeader, cwd: string): void {
  if (own === undefined || own === cwd) return
  const rest = existsSync(own) ? 'not in this folder.' : 'which no longer exists. Add --fork to work in this folder.'
  ctx.logger.warn('%s', printable(`Session ${id} works in ${own}, ${rest}`))
}

/** A session keeps its model, which a log from elsewhere may have had from a plugin that is not here. */
function warnOfMissingProvider(ctx: Context, { options: { provider, model }, session }: Agent): void {
  if (
    provider === undefined ||
    provider !== (session.latest('model/selected')?.data ?? session.requestHeader()?.config)?.provider
  )
    return
  if (
    ctx
      .get('llm')
      ?.listProviders()
      .some(({ id }) => id === provider)
  )
    return
  const fix = 'Choose another model with --model or /model.'
  ctx.logger.warn('%s', printable(`This session last used ${provider}/${model}, and no adapter serves it. ${fix}`))
}
