import { LlmError, type StreamChunk } from '@dsh-keel/dsh-llm'

/**
 * What each model has turned out to need, such as a field left out. A server behind a custom URL and a model newer
 * than the catalogue tell that only by refusing a request. The refusal is free, and is met once in a run.
 */
export class Workarounds<Name extends string> {
  readonly #byModel = new Map<string, Set<Name>>()

  of(model: string): ReadonlySet<Name> {
    return this.#byModel.get(model) ?? new Set()
  }

  /** Adopts the first new workaround whose pattern matches the message, and says whether there was one. */
  learn(model: string, message: string, patterns: Partial<Record<Name, RegExp>>): boolean {
    const known = this.of(model)
    const name = (Object.keys(patterns) as Name[]).find((key) => !known.has(key) && patterns[key]?.test(message))
    if (name) this.#byModel.set(model, new Set([...known, name]))
    return name !== undefined
  }
}

/** Sends a request again for as long as it fails before its first chunk and `adapt` has changed something. */
export async function* resendWhile(
  send: () => AsyncIterable<StreamChunk>,
  adapt: (error: LlmError) => boolean,
): AsyncIterable<StreamChunk> {
  for (let started = false; ;) {
    try {
      for await (const chunk of send()) {
        started = true
        yield chunk
      }
      return
    } catch (error) {
      if (started || !(error instanceof LlmError) || !adapt(error)) throw error
    }
  }
}
