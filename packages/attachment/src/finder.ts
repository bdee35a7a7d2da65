import { contentHasImage, type Message } from '@dsh-keel/dsh-llm'

/** Finds the messages that hold images. Of a history that only grew since the last request, it opens only the new end. */
export class ImageFinder {
  /** Keyed by the first message, so that an entry is freed with its session. */
  readonly #seen = new WeakMap<Message, { messages: readonly Message[]; indexes: readonly number[] }>()

  find(messages: readonly Message[]): readonly number[] {
    const [first] = messages
    if (!first) return []
    const seen = this.#seen.get(first)
    let same = 0
    while (same < messages.length && messages[same] === seen?.messages[same]) same++
    const indexes = seen?.indexes.filter((index) => index < same) ?? []
    for (let index = same; index < messages.length; index++) {
      if (contentHasImage(messages[index]!.content)) indexes.push(index)
    }
    // A plugin may go on changing a list of its own.
    if (Object.isFrozen(messages)) this.#seen.set(first, { messages, indexes })
    return indexes
  }
}
