import type { PromptPartRecord } from '@dsh-keel/dsh-agent'
import { displayText, listOf, type KnownEvent } from './log.ts'
import type { CacheBreak } from './types.ts'

type Part = Omit<PromptPartRecord, 'plugin'> & { plugin?: string }

/** What comes before the messages. `parts` names the owners, which logs of other harnesses lack. */
interface Prefix {
  model?: string
  system: string
  tools: readonly Part[]
  parts?: readonly Part[]
}

/** Follows a log, and says for each request why it does not extend the one before. */
export class PrefixWatch {
  #sent: Prefix | undefined
  #next: Prefix = { system: '', tools: [] }
  readonly #rewriters = new Set<string | undefined>()
  #pruning = false

  apply(event: KnownEvent): void {
    switch (event.type) {
      case 'system/message':
        return this.#change({ system: displayText(event.data.message?.content) })
      case 'prompt/parts':
        return this.#change({ parts: listOf(event.data.parts) })
      case 'request/header': {
        const { config, tools } = event.data.header ?? {}
        return this.#change({
          model: config && `${config.provider}/${config.model}`,
          tools: listOf(tools).map((tool) => ({ kind: 'tool', name: tool.name, hash: JSON.stringify(tool) })),
        })
      }
      case 'compaction/prune':
        this.#pruning = true
        return
      case 'user/message':
        if (event.replaces)
          this.#rewriters.add(event.data.source?.kind === 'plugin' ? event.data.source.plugin : undefined)
        return
      case 'assistant/message':
      case 'tool/result':
        if (event.replaces) this.#rewriters.add(this.#pruning ? 'compact' : undefined)
        this.#pruning = false
    }
  }

  /** Call once for each request. The first has nothing to break. */
  takeBreaks(): CacheBreak[] {
    const [sent, next] = [this.#sent, this.#next]
    const rewrites = [...this.#rewriters].map((plugin): CacheBreak => ({ part: 'history', change: 'changed', plugin }))
    this.#rewriters.clear()
    this.#sent = next
    if (!sent) return []
    return sent === next ? rewrites : [...comparePrefixes(sent, next), ...rewrites]
  }

  #change(fields: Partial<Prefix>): void {
    this.#next = { ...this.#next, ...fields }
  }
}

function comparePrefixes(before: Prefix, after: Prefix): CacheBreak[] {
  // The hashes in logs of 0.1.0-rc.8 are shorter and of another kind, so they cannot be compared with later ones.
  const [old = [], current = []] = [before.parts, after.parts]
  const areComparable =
    before.parts && after.parts && (!old[0] || !current[0] || old[0].hash.length === current[0].hash.length)
  const breaks = areComparable ? compareParts(old, current) : compareParts(before.tools, after.tools)
  if (before.system !== after.system && !breaks.some(({ part }) => part === 'section')) {
    breaks.unshift({ part: 'system', change: 'changed' })
  }
  if (before.model !== after.model) breaks.unshift({ part: 'model', name: after.model, change: 'changed' })
  return breaks
}

function compareParts(before: readonly Part[], after: readonly Part[]): CacheBreak[] {
  const keyOf = ({ kind, name }: Part): string => `${kind} ${name}`
  const [old, current] = [before, after].map((parts) => new Map(parts.map((part) => [keyOf(part), part])))
  const found = ({ kind, name, plugin }: Part, change: CacheBreak['change']): CacheBreak[] => [
    { part: kind, name, change, plugin },
  ]
  const breaks = [
    ...after.flatMap((part) => {
      const hash = old!.get(keyOf(part))?.hash
      return hash === part.hash ? [] : found(part, hash === undefined ? 'added' : 'changed')
    }),
    ...before.flatMap((part) => (current!.has(keyOf(part)) ? [] : found(part, 'removed'))),
  ]
  const moved = breaks.length === 0 && after.find((part, place) => keyOf(part) !== keyOf(before[place] ?? part))
  return moved ? found(moved, 'moved') : breaks
}
