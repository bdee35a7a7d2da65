// Serves the Agent Client Protocol. It only translates: every decision is made by `conversation`.
import { realpath, stat } from 'node:fs/promises'
import { isAbsolute } from 'node:path'
import { Readable } from 'node:stream'
import {
  agent,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type AgentContext,
  type AgentRequestHandlersByMethod,
  type ClientCapabilities,
  type InitializeResponse,
  type ListSessionsRequest,
  type ListSessionsResponse,
  type McpServer,
} from '@agentclientprotocol/sdk'
import { errorCode, errorMessage, onAbort, usageError, type Places } from '@dsh-keel/dsh-common'
import type { SessionPersistence } from '@dsh-keel/dsh-session/persistence'
import type { Settings } from './settings.ts'
import { Thread, type Boot } from './thread.ts'

const PAGE_SIZE = 100
/** Keel's error codes that have a JSON-RPC code of their own. The rest are internal errors. */
const RPC_CODES: Readonly<Record<string, number>> = {
  MISSING_CREDENTIAL: -32000,
  AUTH: -32000,
  SESSION_NOT_FOUND: -32002,
  USAGE: -32602,
  INVALID_MESSAGE: -32602,
  NO_ADAPTER: -32602,
  UNKNOWN_COMMAND: -32602,
}

export interface ServeOptions {
  readonly input: Readable
  readonly output: { write(text: string): unknown }
  readonly version: string
  readonly places: Places
  /** False where a flag has settled whether projects are trusted. */
  readonly asksForTrust: boolean
  /** Ends the connection. */
  readonly signal: AbortSignal
  readonly boot: Boot
  store(): Promise<SessionPersistence>
}

/** Serves one client, and resolves when it has gone and its sessions are saved and closed. */
export async function serve({ input, output, version, places, signal, store, ...rest }: ServeOptions): Promise<void> {
  const threads = new Map<string, Thread>()
  let capabilities: ClientCapabilities = {}

  function threadOf(sessionId: string): Thread {
    const thread = threads.get(sessionId)
    if (thread) return thread
    throw new RequestError(RPC_CODES.SESSION_NOT_FOUND!, `Session ${sessionId} is not open. Load or resume it first.`)
  }

  async function close(sessionId: string): Promise<void> {
    const thread = threads.get(sessionId)
    threads.delete(sessionId)
    await thread?.close()
  }

  async function open(
    client: AgentContext,
    { sessionId, cwd, mcpServers = [] }: { sessionId?: string; cwd: string; mcpServers?: McpServer[] },
    replay = false,
  ): Promise<Settings & { sessionId: string }> {
    const own = { ...places, cwd: await checkFolder(cwd) }
    if (sessionId !== undefined) await close(sessionId)
    const thread = new Thread({ ...rest, client, places: own, mcpServers, hasForms: !!capabilities.elicitation?.form })
    const settings = await thread.open(sessionId, { replay })
    threads.set(thread.sessionId, thread)
    // An editor drops updates for a session until the response has named it. The first prompt tries again.
    setImmediate(() => void thread.announce().catch(() => {}))
    return { sessionId: thread.sessionId, ...settings }
  }

  const handlers: Partial<AgentRequestHandlersByMethod> = {
    initialize: ({ params }) => describeAgent(version, (capabilities = params.clientCapabilities ?? {})),
    // Keys are read for each request to a model, so there is nothing to do once one has been saved.
    authenticate: () => ({}),
    'session/new': ({ client, params }) => open(client, params),
    'session/load': ({ client, params }) => open(client, params, true),
    'session/resume': ({ client, params }) => open(client, params),
    'session/list': async ({ params }) => listSessions(await store(), params),
    'session/close': ({ params }) => close(params.sessionId).then(() => ({})),
    'session/prompt': async ({ params }) => ({ stopReason: await threadOf(params.sessionId).prompt(params.prompt) }),
    'session/set_mode': async ({ params }) => (await threadOf(params.sessionId).configure('mode', params.modeId), {}),
    'session/set_config_option': async ({ params: { sessionId, configId, value } }) => ({
      configOptions: (await threadOf(sessionId).configure(configId, String(value))).configOptions,
    }),
  }
  const app = agent({ name: 'keel' }).onNotification('session/cancel', ({ params }) => {
    threads.get(params.sessionId)?.cancel()
  })
  for (const [method, handler] of Object.entries(handlers)) app.onRequest(method as never, explained(handler) as never)

  const decoder = new TextDecoder()
  const writable = new WritableStream<Uint8Array>({
    write: (bytes) => void output.write(decoder.decode(bytes, { stream: true })),
  })
  const connection = app.connect(ndJsonStream(writable, Readable.toWeb(input) as ReadableStream<Uint8Array>))
  onAbort(signal, () => connection.close())
  await connection.closed
  await Promise.all([...threads.keys()].map(close))
}

/** Editors show an error's message, so it is Keel's own and not "Internal error". */
function explained(handler: (request: never) => unknown): (request: never) => Promise<unknown> {
  return async (request) => {
    try {
      return await handler(request)
    } catch (error) {
      if (error instanceof RequestError) throw error
      const code = errorCode(error)
      throw new RequestError(RPC_CODES[code ?? ''] ?? -32603, errorMessage(error), { code })
    }
  }
}

function describeAgent(version: string, { auth }: ClientCapabilities): InitializeResponse {
  const login = { id: 'login', name: 'Save an API key' }
  return {
    protocolVersion: PROTOCOL_VERSION,
    agentInfo: { name: 'keel', title: 'Keel', version },
    agentCapabilities: {
      loadSession: true,
      promptCapabilities: { image: true, embeddedContext: true },
      mcpCapabilities: { http: true, sse: true },
      sessionCapabilities: { list: {}, resume: {}, close: {} },
    },
    authMethods: [
      auth?.terminal
        ? { ...login, type: 'terminal', args: ['--login'] }
        : { ...login, description: 'Run "dsh login" in a terminal, and then send your message again.' },
    ],
  }
}

async function listSessions(
  store: SessionPersistence,
  { cwd, cursor }: ListSessionsRequest,
): Promise<ListSessionsResponse> {
  if (cursor && !/^\d+$/.test(cursor)) throw usageError(`"${cursor}" is not a cursor that a list of sessions gave.`)
  const end = Number(cursor ?? 0) + PAGE_SIZE
  const folder = cwd ? await realpath(cwd).catch(() => cwd) : undefined
  const found = await store.summaries({ cwd: folder, rootsOnly: true, limit: end + 1 })
  const sessions = found
    .slice(end - PAGE_SIZE, end)
    .flatMap(({ id, header, title, updatedAt }) =>
      header?.cwd
        ? { sessionId: id, cwd: cwd ?? header.cwd, title: title || null, updatedAt: new Date(updatedAt).toISOString() }
        : [],
    )
  return { sessions, ...(found.length > end && { nextCursor: String(end) }) }
}

/** Sessions are stored under their folder's real path. */
async function checkFolder(cwd: string): Promise<string> {
  const stats = isAbsolute(cwd) ? await stat(cwd).catch(() => undefined) : undefined
  if (stats?.isDirectory()) return realpath(cwd)
  throw usageError(`A session needs the absolute path of a folder, and "${cwd}" is not one.`)
}
