import { displayText, listOf, type KnownEvent } from './log.ts'
import type { Transcript } from './transcript.ts'
import type { CommandEntry, CompactionEntry } from './types.ts'

/** Shows what happens beside the conversation: retries, compactions, commands, forks and resumptions. */
export class AsideTracker {
  readonly #transcript: Transcript
  readonly #commands = new Map<string | undefined, CommandEntry>()
  #compaction: CompactionEntry | undefined

  constructor(transcript: Transcript) {
    this.#transcript = transcript
  }

  apply({ type, data }: KnownEvent): void {
    const transcript = this.#transcript
    switch (type) {
      case 'llm/retry': {
        const { retry = 1, maxRetries, delayMs, failure } = data
        return void transcript.add({ kind: 'retry', retry, maxRetries, delayMs, failure })
      }
      case 'command/run': {
        const line = `/${data.name ?? 'unknown'} ${data.args?.trim() ?? ''}`.trimEnd()
        const entry = transcript.add<CommandEntry>({ kind: 'command', line, state: 'running', text: '' })
        return void this.#commands.set(data.commandId, entry)
      }
      case 'command/done': {
        const entry = this.#commands.get(data.commandId)
        if (entry) transcript.update(entry, { state: data.kind === 'error' ? 'failed' : 'done', text: data.text ?? '' })
        return void this.#commands.delete(data.commandId)
      }
      case 'compaction/start':
        this.#compaction = this.#addCompaction('summary', 'running')
        return
      case 'compaction/summary': {
        const shadowed = { messages: listOf(data.shadowedSeqs).length, tokens: data.shadowedTokenCount ?? 0 }
        const entry = this.#compaction ?? this.#addCompaction('summary', 'done')
        return transcript.update(entry, { ...shadowed, text: displayText(data.summary) })
      }
      case 'compaction/end':
        return this.#endCompaction(data.error)
      case 'compaction/prune': {
        const last = transcript.entries.at(-1)
        const run = last?.kind === 'compaction' && last.method === 'prune' ? last : this.#addCompaction('prune', 'done')
        return transcript.update(run, {
          messages: run.messages + 1,
          tokens: run.tokens + (data.shadowedTokenCount ?? 0),
        })
      }
      case 'session/end-seed':
        this.#endCompaction('Interrupted.')
        for (const entry of this.#commands.values()) transcript.update(entry, { state: 'failed', text: 'Interrupted.' })
        this.#commands.clear()
        if (data.inherited) transcript.add({ kind: 'notice', topic: 'fork', text: 'Forked here' })
        else transcript.add({ kind: 'notice', topic: 'resume', text: 'Resumed' })
    }
  }

  #addCompaction(method: CompactionEntry['method'], state: CompactionEntry['state']): CompactionEntry {
    return this.#transcript.add<CompactionEntry>({
      kind: 'compaction',
      method,
      state,
      messages: 0,
      tokens: 0,
      text: '',
    })
  }

  #endCompaction(error: string | undefined): void {
    if (!this.#compaction) return
    this.#transcript.update(this.#compaction, error ? { state: 'failed', text: error } : { state: 'done' })
    this.#compaction = undefined
  }
}
