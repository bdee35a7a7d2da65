// Dialogs take the place of the message editor, one at a time.
import { onAbort, startTimer } from '@dsh-keel/dsh-common'
import type { Input } from '../tty/keys.ts'
import type { Frame } from '../tty/screen.ts'

/** How long the keyboard must rest before a dialog that the user did not open takes keys. */
const QUIET_MS = 500
const QUIET_WITH_DRAFT_MS = 1500
const TYPING = ['text', 'paste', 'backspace', 'enter']

export interface Dialog<T> {
  /** An answer ends the dialog. False means that the key has no meaning here. */
  handle(input: Input): { answer: T } | boolean
  render(width: number, height: number): Frame
}

/** Shows a dialog. Undefined means that it was dismissed, or is no longer wanted. */
export type Show = <T>(dialog: Dialog<T>) => Promise<T | undefined>

/** Like {@link Show}, for a dialog that may appear while the user is typing. It is made anew after each pause. */
export type Interrupt = <T>(make: (hasDraft: boolean) => Dialog<T>) => Promise<T | undefined>

interface Slot {
  /** Undefined while waiting for the keyboard to rest. */
  dialog: Dialog<unknown> | undefined
  make?: (hasDraft: boolean) => Dialog<unknown>
  settle(answer: unknown): void
}

export class Dialogs {
  readonly #hasDraft: () => boolean
  readonly #changed: () => void
  #queue: Promise<unknown> = Promise.resolve()
  #slot: Slot | undefined
  #stopWaiting = (): void => {}

  constructor(hasDraft: () => boolean, changed: () => void) {
    this.#hasDraft = hasDraft
    this.#changed = changed
  }

  /** The dialog that has the keyboard. */
  get active(): Dialog<unknown> | undefined {
    return this.#slot?.dialog
  }

  /** Whether an answer is awaited, even if the dialog for it is not shown yet. */
  get waiting(): boolean {
    return this.#slot !== undefined
  }

  /** Runs a series of dialogs with no other between them, after those that were asked for earlier. */
  run<T>(signal: AbortSignal, flow: (show: Show, interrupt: Interrupt) => Promise<T>): Promise<T> {
    const result = this.#queue.then(() =>
      flow(
        (dialog) => this.#open(signal, { dialog }),
        (make) => this.#open(signal, { dialog: undefined, make }),
      ),
    )
    this.#queue = result.catch(() => {})
    return result
  }

  /** False means that the key is for the message editor. */
  handle(input: Input): boolean {
    const slot = this.#slot
    if (!slot) return false
    const outcome = slot.dialog?.handle(input) ?? false
    if (typeof outcome === 'object') slot.settle(outcome.answer)
    else if (outcome) return true
    else if (slot.dialog && ['escape', 'ctrl+c'].includes(input.name)) slot.settle(undefined)
    else if (slot.make && (!slot.dialog || TYPING.includes(input.name))) {
      // Someone who keeps typing has not noticed the dialog. It is hidden again, so that their Enter cannot answer it.
      this.#awaitQuiet(slot, true)
      return false
    }
    return true
  }

  #open<T>(signal: AbortSignal, start: Omit<Slot, 'settle'>): Promise<T | undefined> {
    if (signal.aborted) return Promise.resolve(undefined)
    return new Promise((resolve) => {
      const settle = (answer: unknown): void => {
        stopListening()
        this.#stopWaiting()
        this.#slot = undefined
        this.#changed()
        resolve(answer as T | undefined)
      }
      const stopListening = onAbort(signal, () => settle(undefined))
      this.#slot = { ...start, settle }
      if (start.make) this.#awaitQuiet(this.#slot, this.#hasDraft())
      this.#changed()
    })
  }

  #awaitQuiet(slot: Slot, typing: boolean): void {
    this.#stopWaiting()
    slot.dialog = undefined
    this.#stopWaiting = startTimer(typing ? QUIET_WITH_DRAFT_MS : QUIET_MS, () => {
      slot.dialog = slot.make?.(this.#hasDraft())
      this.#changed()
    })
  }
}
