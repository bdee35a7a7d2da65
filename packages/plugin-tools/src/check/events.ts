import type { Context } from '@deepseek-ai/cordis'
import { nearestName } from '@dsh-keel/dsh-common'
import { readText } from '@dsh-keel/dsh-loader'
import { isCoreEventType } from '@dsh-keel/dsh-session'
import { describeFrame, framesAbove, type Frame } from './call-site.ts'
import type { Finding } from './finding.ts'
import { HOST_EVENTS } from './host-events.ts'
import type { PluginFiles } from './target.ts'

/** Names from earlier versions of the kernel. */
const RETIRED: ReadonlyMap<string, string> = new Map([
  ['dispose', 'Return the clean-up from a ctx.effect instead.'],
  ['ready', 'Do the work in apply, which runs once the injected services exist.'],
])

const EMIT_CALL = /\b(?:emit|parallel|serial|bail|waterfall)\(\s*(?:[\w$.]+\s*,\s*)?['"`]([^'"`\n]+)['"`]/g

/** Records which events are listened for and which are emitted. */
export class EventLog {
  readonly #listeners: { name: string; frames: Frame[] }[] = []
  readonly #emitted = new Set<string>()

  constructor(root: Context) {
    const onListener = (name: unknown): void => {
      if (typeof name === 'string') this.#listeners.push({ name, frames: framesAbove(onListener) })
    }
    root.on('internal/listener', onListener, { global: true })
    root.on('internal/dispatch', (_mode, name) => void this.#emitted.add(name), { global: true })
  }

  /** The plugin's listeners that would never be called. */
  findings({ own, libraries }: PluginFiles): Finding[] {
    // Most events are emitted only on some occasion, so the sources count as well.
    const written = [...own, ...libraries].flatMap((file) => [...(readText(file) ?? '').matchAll(EMIT_CALL)])
    const custom = new Set([...this.#emitted, ...written.map(([, name]) => name!)])
    return this.#listeners.flatMap(({ name, frames }) => {
      const site = frames.find(({ file }) => own.has(file))
      if (!site || HOST_EVENTS.includes(name) || custom.has(name)) return []
      const advice = adviceFor(name, custom)
      const message = advice
        ? `Nothing emits the event "${name}". ${advice}`
        : `Keel does not emit "${name}", so this listener runs only if another plugin does.`
      return { kind: 'event' as const, source: describeFrame(site), message, isNote: !advice }
    })
  }
}

/** How to mend a name that is clearly a mistake. Any other may well be another plugin's event. */
function adviceFor(name: string, custom: ReadonlySet<string>): string | undefined {
  const meant = nearestName(
    name,
    HOST_EVENTS.filter((event) => isSameArea(name, event)),
  )
  const didYouMean = (event: string): string => `Did you mean "${event}"?`
  if (isCoreEventType(name)) {
    const advice = 'It is a type of log record: listen for "session/event" and compare event.type.'
    return meant ? `${didYouMean(meant)} ${advice.replace('It', `"${name}"`)}` : advice
  }
  if (meant) return didYouMean(meant)
  // A plugin's own names are often alike on purpose, so only a slip of one or two letters counts.
  const near = [...custom].find((event) => isSameArea(name, event) && nearestName(lastPart(name), [lastPart(event)]))
  if (near) return didYouMean(near)
  if (!/^(?:tools|agent|session|llm)\//.test(name)) return RETIRED.get(name)
  const siblings = HOST_EVENTS.filter((event) => event.split('/')[0] === name.split('/')[0])
  return `Its area has ${siblings.join(', ')}.`
}

function isSameArea(a: string, b: string): boolean {
  const areaOf = (name: string): string => name.split(/[/:._-]/)[0]!
  return nearestName(areaOf(a), [areaOf(b)]) !== undefined
}

function lastPart(name: string): string {
  return name.split(/[/:.]/).at(-1)!
}
