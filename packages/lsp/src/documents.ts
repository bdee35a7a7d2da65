import { fileURLToPath, pathToFileURL } from 'node:url'
import { sleep, untilAborted } from '@dsh-keel/dsh-common'
import { languageOf } from './catalog.ts'
import type { Connection, Diagnostic } from './connection.ts'
import type { FoundServer, Problem } from './types.ts'

const MAX_OPEN_FILES = 8
/** A server that sends diagnostics unasked may send them in parts. */
const SETTLE_MS = 200
/** It may also stay silent about a file whose errors are the same as before. */
const SILENCE_MS = 10_000
const TSSERVER_REQUEST = 'typescript.tsserverRequest'

interface Document {
  text: string
  version: number
  published: Diagnostic[]
  /** Resolves when the server first sends diagnostics for this version. */
  heard: Promise<void>
  hear(): void
}

export const uriOf = (path: string): string => pathToFileURL(path).href
export const pathOf = (uri: string): string | undefined => (uri.startsWith('file:///') ? fileURLToPath(uri) : undefined)

/** The files that are open in one server, and their errors. */
export class Documents {
  readonly #server: FoundServer
  readonly #connection: Connection
  /** By path, the most recently used last. */
  readonly #open = new Map<string, Document>()
  #lastVersion = 0

  constructor(server: FoundServer, connection: Connection) {
    this.#server = server
    this.#connection = connection
    connection.onPublished = ({ uri, version, diagnostics }) => {
      const document = this.#open.get(pathOf(uri) ?? '')
      if (!document || (version ?? document.version) !== document.version) return
      document.published = diagnostics
      document.hear()
    }
  }

  get paths(): string[] {
    return [...this.#open.keys()]
  }

  /** Makes the server see this text for the file, whatever is on disk. */
  set(path: string, text: string): void {
    const known = this.#open.get(path)
    this.#open.delete(path)
    if (known?.text === text) return void this.#open.set(path, known)
    const textDocument = { uri: uriOf(path), version: ++this.#lastVersion }
    let hear!: () => void
    const heard = new Promise<void>((resolve) => (hear = resolve))
    this.#open.set(path, { text, version: textDocument.version, published: known?.published ?? [], heard, hear })
    if (known) return this.#connection.notify('textDocument/didChange', { textDocument, contentChanges: [{ text }] })
    const languageId = languageOf(this.#server, path)
    this.#connection.notify('textDocument/didOpen', { textDocument: { ...textDocument, languageId, text } })
    if (this.#open.size > MAX_OPEN_FILES) this.close(this.paths[0]!)
  }

  close(path: string): void {
    if (this.#open.delete(path))
      this.#connection.notify('textDocument/didClose', { textDocument: { uri: uriOf(path) } })
  }

  /** The errors in the file that has just changed, and then in the other open files. */
  async errors(changed: string, signal: AbortSignal): Promise<Problem[]> {
    const { capabilities } = this.#connection
    const isTsserver = capabilities.executeCommandProvider?.commands?.includes(TSSERVER_REQUEST)
    if (!isTsserver && !capabilities.diagnosticProvider) await this.#awaitPublished(changed, signal)
    const problems: Problem[] = []
    for (const path of new Set([changed, ...this.paths])) {
      const diagnostics = isTsserver
        ? await this.#askTsserver(path, signal)
        : capabilities.diagnosticProvider
          ? await this.#ask(path, signal)
          : this.#open.get(path)!.published
      for (const { severity = 1, range, message } of diagnostics)
        if (severity === 1)
          problems.push({ path, line: range.start.line + 1, character: range.start.character + 1, message })
    }
    return problems
  }

  async #ask(path: string, signal: AbortSignal): Promise<Diagnostic[]> {
    const params = { textDocument: { uri: uriOf(path) } }
    const report = await this.#connection.request<{ items?: Diagnostic[] } | null>(
      'textDocument/diagnostic',
      params,
      signal,
    )
    return report?.items ?? []
  }

  /** typescript-language-server never says when it has sent all its diagnostics, but the compiler behind it can be asked. */
  async #askTsserver(path: string, signal: AbortSignal): Promise<Diagnostic[]> {
    type Reply = { body?: { start: { line: number; offset: number }; text: string; category: string }[] } | null
    const diagnostics: Diagnostic[] = []
    for (const request of ['syntacticDiagnosticsSync', 'semanticDiagnosticsSync']) {
      const params = { command: TSSERVER_REQUEST, arguments: [request, { file: uriOf(path) }] }
      const reply = await this.#connection.request<Reply>('workspace/executeCommand', params, signal)
      for (const {
        start: { line, offset },
        text,
        category,
      } of reply?.body ?? []) {
        const start = { line: line - 1, character: offset - 1 }
        if (category === 'error') diagnostics.push({ range: { start, end: start }, message: text })
      }
    }
    return diagnostics
  }

  async #awaitPublished(path: string, signal: AbortSignal): Promise<void> {
    const { capabilities, gone } = this.#connection
    const { heard } = this.#open.get(path)!
    const stop = AbortSignal.any([signal, gone])
    // A server may announce only after the handshake that it wants to be asked.
    for (let waitedMs = 0; waitedMs < SILENCE_MS && !capabilities.diagnosticProvider; waitedMs += SETTLE_MS) {
      const hasHeard = await untilAborted(Promise.race([heard.then(() => true), sleep(SETTLE_MS)]), stop)
      if (hasHeard) return sleep(SETTLE_MS, stop)
    }
  }
}
