import { contentHasImage, type Message } from '@dsh-keel/dsh-llm'

interface Seen {
  readonly length: number
  readonly last: Message | undefined
  readonly generation: number
  readonly indexes: readonly number[]
}

/** Finds the messages that hold images. Of a history that only grew since the last request, it opens only the new end. */
export class ImageFinder {
  /** Keyed by the first message, so that an entry is freed with its session. */
  readonly #seen = new WeakMap<Message, Seen>()

  /** @param generation Changes whenever the session replaces a message. Without it, every message is opened. */
  find(messages: readonly Message[], generation: number | undefined): readonly number[] {
    const [first] = messages
    if (!first) return []
    const seen = this.#seen.get(first)
    const hasOnlyGrown = seen && seen.generation === generation && messages[seen.length - 1] === seen.last
    const indexes = hasOnlyGrown ? [...seen.indexes] : []
    for (let index = hasOnlyGrown ? seen.length : 0; index < messages.length; index++) {
      if (contentHasImage(messages[index]!.content)) indexes.push(index)
    }
    if (generation !== undefined)
      this.#seen.set(first, { length: messages.length, last: messages.at(-1), generation, indexes })
    return indexes
  }
}
