import { parseJson } from '../wire/json.ts'
import type { Draft, ReplyWriter } from '../wire/reply.ts'

export interface CallDelta {
  index?: number | null
  id?: string | null
  function?: { name?: string | null; arguments?: unknown } | null
  /** Gemini's signature of the thinking behind the call. */
  extra_content?: unknown
}

interface Fragment {
  index: number | undefined
  id: string
  name: string
  text: string
}

/** `index` and `id` are as the server gave them. */
interface OpenCall extends Pick<Fragment, 'index' | 'id'> {
  draft: Draft
  extra?: unknown
}

/** Sorts tool-call deltas into calls. Servers omit, repeat and blank both `index` and `id`, so neither is enough. */
export class CallReader {
  readonly #writer: ReplyWriter
  readonly #calls: OpenCall[] = []

  constructor(writer: ReplyWriter) {
    this.#writer = writer
  }

  read(delta: CallDelta): void {
    const args = delta.function?.arguments ?? ''
    const fragment: Fragment = {
      index: delta.index ?? undefined,
      id: String(delta.id ?? ''),
      name: String(delta.function?.name ?? ''),
      text: typeof args === 'string' ? args : JSON.stringify(args),
    }
    const { index, id, name, text } = fragment
    if (!id && !name && !text && !(delta.extra_content && this.#continuedBy(fragment))) return

    let call = this.#continuedBy(fragment)
    if (!call) this.#calls.push((call = { index, id, draft: this.#writer.open('tool-call') }))
    call.id ||= id
    call.extra ??= delta.extra_content
    this.#writer.identify(call.draft, id, name)
    this.#writer.append(call.draft, text)
  }

  /** The `extra_content` of each call, or null where it had none. */
  get extras(): unknown[] {
    return this.#calls.map(({ extra }) => extra ?? null)
  }

  /** Whether every call has all of its arguments. */
  get complete(): boolean {
    return this.#calls.every(hasAllArguments)
  }

  #continuedBy({ index, id, name, text }: Fragment): OpenCall | undefined {
    const inPlace = this.#calls.filter((call) => index === undefined || (call.index ?? index) === index)
    const last = inPlace.at(-1)
    // A new id opens a call, unless it is the late id of one that has none.
    const call = id ? (inPlace.findLast((other) => other.id === id) ?? (last?.id ? undefined : last)) : last
    // Only a fragment with a name can open a call under a known id.
    if (!call) return name ? undefined : this.#calls.findLast((other) => id && other.id === id)
    const opensAnother = name && call.draft.name && (text.startsWith('{') || call.id !== id) && hasAllArguments(call)
    return opensAnother ? undefined : call
  }
}

function hasAllArguments({ draft }: OpenCall): boolean {
  return draft.text.trimEnd().endsWith('}') && parseJson(draft.text) !== undefined
}
