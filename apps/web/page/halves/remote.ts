// The services by which a half reaches the server: `remote`, `connection` and `settingsScope`.
import type { Context } from '@deepseek-ai/cordis'
import type { Boot, News } from '../../src/halves/offer.ts'
import { ApiError, get, post } from '../api.ts'
import { loadList } from './sessions.ts'
import { createSnapshotStore } from './store.ts'

const POLL_MS = 2000

type Result = { ok: true; value: unknown } | { ok: false; error: { code: string; message: string; details: object } }

interface Descriptor {
  namespace: string
  method: string
  invocation?: { kind: string; context?: string; wire?: string }
  parameters: { wire: string }[]
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

function failure(error: unknown): Result {
  const code = error instanceof ApiError ? error.code : 'internal'
  return { ok: false, error: { code, message: errorMessage(error), details: {} } }
}

const resultOf = (work: Promise<unknown>): Promise<Result> => work.then((value) => ({ ok: true, value }), failure)
const path = (...parts: string[]): string => parts.map(encodeURIComponent).join('/')

export function provideRemote(ctx: Context, boot: Boot): void {
  const on = (name: string, listener: (...args: never[]) => void): (() => void) =>
    ctx.on(`remote:${name}` as never, listener as never)
  const remote: Record<string, unknown> = {
    $on: on,
    /** Makes `remote.NAMESPACE.METHOD(...)` of each descriptor, and resolves to what takes them away again. */
    async $mount({ descriptors }: { descriptors: Descriptor[] }) {
      const offs = [...new Set(descriptors.map(({ namespace }) => namespace))].map((name) => {
        const own = descriptors.filter(({ namespace }) => namespace === name)
        return offer(name, Object.fromEntries(own.map((each) => [each.method, callerOf(each)])))
      })
      return () => offs.forEach((off) => off())
    },
  }
  const offer = (name: string, methods: object): (() => void) => {
    const off = ctx.provide(`remote.${name}`, methods)
    remote[name] = methods
    return () => void (delete remote[name], off())
  }
  ctx.provide('remote', remote)
  offer('commands', {
    execute: (id: string, line: string) =>
      resultOf(
        post<{ value: unknown }>(path('halves', 'sessions', id, 'command'), { line }).then(({ value }) => value),
      ),
  })
  ctx.provide('connection', connectionOf(boot))
  ctx.provide('settingsScope', { bind: ({ namespace }: { namespace: string }) => scopeOf(namespace, on) })
  void followEvents(ctx, boot.eventCount)
}

function callerOf({
  namespace,
  method,
  invocation,
  parameters,
}: Descriptor): (...values: unknown[]) => Promise<Result> {
  const scope = invocation?.kind === 'context' ? [invocation.wire ?? `${invocation.context}Id`] : []
  const names = [...scope, ...parameters.map(({ wire }) => wire)]
  return (...values) => {
    const args = Object.fromEntries(names.map((name, place) => [name, values[place]]))
    return post<Result>(path('halves', 'remote', namespace, method), { args }).catch(failure)
  }
}

function connectionOf({ cwd }: Boot): object {
  const answer = async (work: Promise<unknown>): Promise<{ result: Result }> => ({ result: await resultOf(work) })
  const describe = async (refs: string[]): Promise<object> => {
    const described = await Promise.all(refs.map(async (ref) => [ref, await get(path('keys', ref))]))
    return { credentials: Object.fromEntries(described) }
  }
  return {
    isLoopback: true,
    hostDescription: createSnapshotStore({ cwd }),
    rpc: {
      call: (channel: string, endpoint: string, payload: unknown) =>
        post<Result>('halves/rpc', { channel, endpoint, payload }).catch(failure),
    },
    api: {
      sessions: {
        selectModel: ({ sessionId, provider, model, reasoningEffort: effort }: Record<string, string>) =>
          answer(post(path('sessions', sessionId!, 'settings'), { model: `${provider}/${model}`, effort })),
      },
      credentials: {
        describe: ({ refs }: { refs: string[] }) => answer(describe(refs)),
        set: ({ ref, value }: { ref: string; value: string }) => answer(post(path('keys', ref), { value })),
        unset: ({ ref }: { ref: string }) => answer(post(path('keys', ref), {}, 'DELETE')),
      },
    },
  }
}

/** One namespace of settings, without its secrets. Reads and writes run in order, so an old answer never wins. */
function scopeOf(namespace: string, on: (name: string, listener: (ns: string) => void) => void): object {
  const store = createSnapshotStore<object>({ status: 'loading', writable: false, mode: 'host' })
  let queue: Promise<unknown> = Promise.resolve()
  const inTurn = (ask: () => Promise<object>): Promise<void> => {
    const asked = queue.then(ask).then((section) => store.set({ status: 'ready', mode: 'host', ...section }))
    queue = asked.catch(() => {})
    return asked
  }
  const read = (): Promise<object> => get(path('halves', 'settings', namespace))
  const load = (): Promise<void> =>
    inTurn(read).catch(() => store.set({ status: 'unavailable', writable: false, mode: 'host' }))
  const write = (operation: object): Promise<void> =>
    inTurn(() => post(path('settings', namespace), { operations: [operation] }).then(read))
  on('settings/document-updated', (ns) => void (ns === namespace && load()))
  void load()
  return {
    getSnapshot: store.getSnapshot,
    subscribe: store.subscribe,
    load,
    set: (field: string, value: unknown) => write({ op: 'set', path: [field], value }),
    unset: (field: string) => write({ op: 'unset', path: [field] }),
  }
}

/** It asks now and then, since a stream would hold one of the browser's six connections to the server. */
async function followEvents(ctx: Context, since: number): Promise<never> {
  const emit = (name: string, ...args: unknown[]): Promise<void> =>
    ctx.parallel(name as never, ...(args as never)).catch(reportError)
  let sessions: string | undefined
  for (let wasLost = false; ;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS))
    // A hidden tab asks too: that is when a half notifies the desktop.
    const news = await get<News>(`halves/events?since=${since}`).catch(() => undefined)
    if (news && news.sessions !== sessions) void loadList()
    sessions = news?.sessions
    if (news && wasLost) void emit('connection/reset')
    wasLost = !news
    since = news?.eventCount ?? since
    for (const [name, ...args] of news?.events ?? []) void emit(`remote:${name}`, ...args)
  }
}
