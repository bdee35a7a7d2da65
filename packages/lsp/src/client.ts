import { HarnessError, startTimer, untilAborted } from '@dsh-keel/dsh-common'
import type { PipedProgram } from '@dsh-keel/dsh-sandbox/shell'
import { languageOf } from './catalog.ts'
import { Connection } from './connection.ts'
import { changesBetween, readDisk, type DiskState } from './disk.ts'
import { Documents, uriOf } from './documents.ts'
import { hoverOf, locationsOf, newProblems } from './results.ts'
import type { FileChange, FoundServer, LspOperation, LspResult, Position, Problem } from './types.ts'

export interface ClientHost {
  readonly server: FoundServer
  readonly root: string
  /** The longest that one query or check may take, the server's start included. */
  readonly timeoutMs: number
  readonly idleMs: number
  spawn(): PipedProgram
  read(path: string): Promise<string>
  /** Changes when the sandbox should hide more or less than it does from the running server. */
  limits(): string
}

interface Running {
  readonly connection: Connection
  readonly documents: Documents
  readonly limits: string
  disk: DiskState
}

const METHODS: Record<LspOperation, string> = {
  goToDefinition: 'textDocument/definition',
  findReferences: 'textDocument/references',
  goToImplementation: 'textDocument/implementation',
  hover: 'textDocument/hover',
}
/** After this many failures in a row, edits no longer start the server. A query still tries. */
const MAX_FAILURES = 3

/** One session's use of one language server. It starts the server when needed, and keeps it in step with the disk. */
export class Client {
  readonly #host: ClientHost
  readonly #closed = new AbortController()
  /** For each file with changes that are not checked yet, its text before the first of them. */
  readonly #unchecked = new Map<string, string>()
  #running: Running | undefined
  /** Work is done one piece at a time, since a check shows the server an old text for a moment. */
  #queue: Promise<unknown> = Promise.resolve()
  #failures = 0
  #cancelIdleTimer: (() => void) | undefined

  constructor(host: ClientHost) {
    this.#host = host
  }

  query(operation: LspOperation, path: string, position: Position, cancel?: AbortSignal): Promise<LspResult> {
    return this.#use(cancel, async ({ connection, documents }, signal) => {
      documents.set(path, await this.#host.read(path))
      if (operation === 'findReferences' || operation === 'goToImplementation') await connection.awaitListing(signal)
      const context = operation === 'findReferences' ? { includeDeclaration: true } : undefined
      const params = { textDocument: { uri: uriOf(path) }, position, context }
      const reply = await connection.request(METHODS[operation], params, signal)
      if (operation === 'hover') return { kind: 'hover', hover: hoverOf(reply) }
      return { kind: 'locations', locations: locationsOf(reply), resolvedWorkspaceUri: uriOf(this.#host.root) }
    })
  }

  /** The errors that the file and the other open files have with the change, and do not have without it. */
  async introduced({ path, before }: FileChange): Promise<Problem[]> {
    if (this.#failures >= MAX_FAILURES) return []
    if (!this.#unchecked.has(path)) this.#unchecked.set(path, before ?? '')
    return this.#use(undefined, async ({ documents }, signal) => {
      // An earlier check may have covered this change too.
      const old = this.#unchecked.get(path)
      if (old === undefined) return []
      const text = await this.#host.read(path)
      documents.set(path, text)
      let problems = await documents.errors(path, signal)
      if (problems.length > 0) {
        documents.set(path, old)
        const known = await documents.errors(path, signal).finally(() => documents.set(path, text))
        problems = newProblems(problems, known)
      }
      // If the file has changed again meanwhile, the check of that change starts from the same old text.
      if ((await this.#host.read(path)) !== text) return []
      this.#unchecked.delete(path)
      return problems
    })
  }

  async close(): Promise<void> {
    this.#closed.abort(new HarnessError('The language server has been stopped.', 'LSP_STOPPED'))
    this.#cancelIdleTimer?.()
    await this.#stop()
  }

  #use<Result>(
    cancel: AbortSignal | undefined,
    work: (running: Running, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const { server, timeoutMs, idleMs } = this.#host
    const attempt = async (): Promise<Result> => {
      const late = new AbortController()
      const message = `The language server ${server.id} did not answer within ${timeoutMs} ms.`
      const cancelTimer = startTimer(timeoutMs, () => late.abort(new HarnessError(message, 'LSP_TIMEOUT')))
      const signal = AbortSignal.any([late.signal, this.#closed.signal, ...(cancel ? [cancel] : [])])
      this.#cancelIdleTimer?.()
      try {
        const result = await work(await this.#prepare(signal), signal)
        this.#failures = 0
        return result
      } catch (error) {
        if (late.signal.aborted) await this.#stop()
        if (!cancel?.aborted && (!this.#running || this.#running.connection.gone.aborted)) this.#failures++
        throw error
      } finally {
        cancelTimer()
        if (!this.#closed.signal.aborted) this.#cancelIdleTimer = startTimer(idleMs, () => void this.#stop())
      }
    }
    const result = this.#queue.then(attempt)
    this.#queue = result.catch(() => {})
    return untilAborted(result, cancel)
  }

  /** A server that knows the files as they are now. */
  async #prepare(signal: AbortSignal): Promise<Running> {
    const { server, root } = this.#host
    signal.throwIfAborted()
    const disk = await readDisk(root, (name) => languageOf(server, name) !== undefined)
    const limits = this.#host.limits()
    let running = this.#running
    const paths = running?.documents.paths ?? []
    if (!running || running.connection.gone.aborted || running.disk.setup !== disk.setup || running.limits !== limits) {
      await this.#stop()
      signal.throwIfAborted()
      const connection = new Connection(server, root, this.#host.spawn())
      running = this.#running = { connection, documents: new Documents(server, connection), limits, disk }
      await connection.initialize(signal).catch(async (error: unknown) => {
        await this.#stop()
        throw error
      })
    }
    running.connection.filesChanged(
      changesBetween(running.disk, disk).map(({ path, type }) => ({ uri: uriOf(path), type })),
    )
    running.disk = disk
    for (const path of paths) {
      const text = await this.#host.read(path).catch(() => undefined)
      if (text === undefined) running.documents.close(path)
      else running.documents.set(path, text)
    }
    return running
  }

  async #stop(): Promise<void> {
    const running = this.#running
    this.#running = undefined
    await running?.connection.stop()
  }
}
