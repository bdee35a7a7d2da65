import { basename } from 'node:path'
import { pathToFileURL } from 'node:url'
import { errorMessage, HarnessError, isRecord, onAbort, sleep, tailOf, untilAborted } from '@dsh-keel/dsh-common'
import type { PipedProgram } from '@dsh-keel/dsh-sandbox/shell'
import { CancellationTokenSource, createMessageConnection, type MessageConnection } from 'vscode-jsonrpc/node'
import { CREATED } from './disk.ts'
import type { FoundServer, Range } from './types.ts'

export interface Diagnostic {
  range: Range
  /** 1 is an error, and so is none. */
  severity?: number
  message: string
}

export interface Published {
  uri: string
  version?: number | null
  diagnostics: Diagnostic[]
}

interface Capabilities {
  diagnosticProvider?: unknown
  executeCommandProvider?: { commands?: string[] }
}

const MAX_COMPLAINT_CHARS = 600
/** How long a server may take to list the project's files at its start, and again after some were created. */
const [FIRST_LISTING_MS, LATER_LISTING_MS] = [30_000, 5000]
const LISTING_POLL_MS = 50
const METHOD_NOT_FOUND = -32601

const CLIENT_CAPABILITIES = {
  workspace: { configuration: true, workspaceFolders: true, didChangeWatchedFiles: { dynamicRegistration: true } },
  textDocument: {
    hover: { contentFormat: ['markdown', 'plaintext'] },
    publishDiagnostics: { versionSupport: true },
    diagnostic: { dynamicRegistration: true },
  },
}

/** One running language server, and the protocol's handshake and housekeeping. */
export class Connection {
  /** Resolves once the server has gone. It never rejects. */
  readonly ended: Promise<void>
  /** Hears the diagnostics that the server sends unasked. */
  onPublished: ((published: Published) => void) | undefined
  capabilities: Capabilities = {}
  readonly #server: FoundServer
  readonly #program: PipedProgram
  readonly #rpc: MessageConnection
  readonly #gone = new AbortController()
  readonly #folders: { uri: string; name: string }[]
  /** The time by which the server should have listed the files, or 0 once it has. */
  #listedBy = performance.now() + FIRST_LISTING_MS

  constructor(server: FoundServer, root: string, program: PipedProgram) {
    this.#server = server
    this.#program = program
    this.#folders = [{ uri: pathToFileURL(root).href, name: basename(root) }]
    let complaint = ''
    program.stderr.setEncoding('utf8').on('data', (text) => (complaint = tailOf(complaint + text, MAX_COMPLAINT_CHARS)))
    this.#rpc = createMessageConnection(program.stdout, program.stdin)
    this.#rpc.onRequest((method, params) => this.#answer(method, params))
    this.#rpc.onNotification('textDocument/publishDiagnostics', (published: Published) => this.onPublished?.(published))
    this.#rpc.onNotification('window/logMessage', ({ message }: { message: string }) => {
      if (server.listedMessage && new RegExp(server.listedMessage).test(message)) this.#listedBy = 0
    })
    // What follows a broken message cannot be read either.
    this.#rpc.onError(([error]) => ((complaint ||= error.message), program.kill()))
    this.#rpc.listen()
    this.ended = program.done
      .then(({ exitCode, signal }) => `It ended with ${signal ?? `exit code ${exitCode}`}.`, errorMessage)
      .then((how) => {
        const message = `The language server ${server.command} is not running. ${how} ${complaint.trim()}`
        this.#gone.abort(new HarnessError(message.trim(), 'LSP_SERVER_FAILED'))
        this.#rpc.dispose()
      })
  }

  /** Aborts, with the cause, when the server ends. */
  get gone(): AbortSignal {
    return this.#gone.signal
  }

  async initialize(signal: AbortSignal): Promise<void> {
    const params = {
      // Our process id means nothing inside the sandbox, and a server exits if it cannot find it.
      processId: null,
      clientInfo: { name: 'Keel' },
      rootUri: this.#folders[0]!.uri,
      workspaceFolders: this.#folders,
      capabilities: CLIENT_CAPABILITIES,
      initializationOptions: this.#server.initializationOptions,
    }
    const { capabilities } = await this.request<{ capabilities: Capabilities }>('initialize', params, signal)
    this.capabilities = { ...capabilities }
    this.notify('initialized', {})
  }

  async request<Result>(method: string, params: object, signal: AbortSignal): Promise<Result> {
    const cancellation = new CancellationTokenSource()
    const stopListening = onAbort(signal, () => this.gone.aborted || cancellation.cancel())
    try {
      const reply = this.#rpc.sendRequest<Result>(method, params, cancellation.token)
      return await untilAborted(reply, AbortSignal.any([signal, this.gone]))
    } catch (error) {
      signal.throwIfAborted()
      // The streams close just before the exit is known, and the exit says more.
      if (this.#program.stdout.readableEnded) await this.ended
      this.gone.throwIfAborted()
      if (isRecord(error) && error.code === METHOD_NOT_FOUND)
        throw new HarnessError(`The language server ${this.#server.id} does not support ${method}.`, 'LSP_UNSUPPORTED')
      throw new HarnessError(
        `The language server ${this.#server.id} failed: ${errorMessage(error)}`,
        'LSP_REQUEST_FAILED',
      )
    } finally {
      stopListening()
    }
  }

  filesChanged(changes: readonly { uri: string; type: number }[]): void {
    if (changes.length === 0) return
    if (changes.some(({ type }) => type === CREATED))
      this.#listedBy = Math.max(this.#listedBy, performance.now() + LATER_LISTING_MS)
    this.notify('workspace/didChangeWatchedFiles', { changes })
  }

  /** Resolves once the server knows all the project's files, for one that says when it does. */
  async awaitListing(signal: AbortSignal): Promise<void> {
    while (this.#server.listedMessage && performance.now() < this.#listedBy && !this.gone.aborted)
      await sleep(LISTING_POLL_MS, signal)
  }

  /** If the server has gone, the next request says so. */
  notify(method: string, params: object): void {
    new Promise((resolve) => resolve(this.#rpc.sendNotification(method, params))).catch(() => {})
  }

  /** The server cannot write files, so it has nothing to save and is simply ended. */
  stop(): Promise<void> {
    this.#program.kill()
    return this.ended
  }

  #answer(method: string, params: unknown): unknown {
    const { items = [], registrations = [] } = (params ?? {}) as {
      items?: { section?: string }[]
      registrations?: { method: string }[]
    }
    if (registrations.some((each) => each.method === 'textDocument/diagnostic'))
      this.capabilities.diagnosticProvider = true
    if (method === 'workspace/configuration')
      return items.map(({ section }) => sectionOf(this.#server.configuration, section))
    if (method === 'workspace/workspaceFolders') return this.#folders
    if (method === 'workspace/applyEdit') return { applied: false }
    return null
  }
}

function sectionOf(configuration: unknown, section: string = ''): unknown {
  const keys = section.split('.').filter(Boolean)
  return keys.reduce((value, key) => (isRecord(value) ? value[key] : undefined), configuration) ?? null
}
