// What is typed stays until the server has it as a message. Each tab has drafts of its own, in the browser's storage
// and copied to the server. A tab that has none for a session takes over the latest that a closed tab left.
import type { ShownImage } from '@dsh-keel/dsh-session-view'
import { useLayoutEffect, useState } from 'preact/hooks'
import type { Settings, StoredDraft } from '../src/protocol.ts'
import { get, post } from './api.ts'
import { keep, kept, recall, remember, storedKeys } from './storage.ts'

export interface DraftContent {
  text: string
  images: ShownImage[]
  /** What has been chosen for a session that has not started. */
  settings: Settings
  /** The same text keeps the same id, so sending it again after a lost reply cannot say it twice. */
  rpcId?: string
}

/** A draft in the browser's storage. Once it `isCopied`, the server's copy is the one that other tabs go by. */
type LocalDraft = StoredDraft & { isCopied: boolean }

const EMPTY: DraftContent = { text: '', images: [], settings: {} }
const TAB = claimTabId()
const drafts = new Map<string, Draft>()

class Draft {
  content: DraftContent
  readonly watchers: Set<() => void> = new Set()
  readonly #id: string
  #value: string
  #copied: string | undefined
  #isCopying = false

  constructor(id: string) {
    this.#id = encodeURIComponent(id)
    const own = readLocal(this.#keyOf(TAB))
    this.#value = own?.value ?? ''
    this.content = own?.value ? JSON.parse(own.value) : EMPTY
    if (own) void this.#copy()
    // Without the server there is nothing to take over.
    if (!own?.value) this.#takeOver().catch(() => {})
  }

  update(change: Partial<DraftContent>): void {
    const isNewMessage = 'text' in change || 'images' in change
    this.content = { ...this.content, ...(isNewMessage && { rpcId: crypto.randomUUID() }), ...change }
    const { text, images, settings } = this.content
    this.#value = text || images.length + Object.keys(settings).length > 0 ? JSON.stringify(this.content) : ''
    this.#store(false)
    void this.#copy()
    for (const watcher of this.watchers) watcher()
  }

  /** Puts text and images in front of whatever is there. */
  prepend(text: string, images: readonly ShownImage[] = []): void {
    this.update({
      text: [text, this.content.text].filter(Boolean).join('\n'),
      images: [...images, ...this.without(images)],
    })
  }

  without(others: readonly ShownImage[]): ShownImage[] {
    return this.content.images.filter(
      (image) => !others.some(({ attachmentId }) => attachmentId === image.attachmentId),
    )
  }

  /** Takes out what was sent. Whatever was typed meanwhile goes to `next`. */
  drop(sent: DraftContent, next: Draft = this): void {
    const { text } = this.content
    const images = this.without(sent.images)
    this.update(EMPTY)
    next.prepend(text.startsWith(sent.text) ? text.slice(sent.text.length) : text, images)
  }

  #keyOf(tab: string): string {
    return `draft:${this.#id}/${tab}`
  }

  /** An empty draft is stored too until the server knows of it, since the server's copy would otherwise come back. */
  #store(isCopied: boolean): void {
    const local: LocalDraft = { tab: TAB, savedAt: Date.now(), value: this.#value, isCopied }
    remember(this.#keyOf(TAB), isCopied && !local.value ? '' : JSON.stringify(local))
  }

  async #copy(): Promise<void> {
    if (this.#isCopying) return
    this.#isCopying = true
    try {
      while (this.#copied !== this.#value) {
        const value = this.#value
        await post(`drafts/${this.#id}/${TAB}`, { value })
        this.#copied = value
      }
      this.#store(true)
    } catch {
      // The browser has it, and the next change or reload tries again.
    } finally {
      this.#isCopying = false
    }
  }

  async #takeOver(): Promise<void> {
    const copies = await get<StoredDraft[]>(`drafts/${this.#id}`)
    const { held = [] } = await navigator.locks.query()
    const uncopied = storedKeys(this.#keyOf(''))
      .flatMap((key) => readLocal(key) ?? [])
      .filter(({ isCopied }) => !isCopied)
    const [latest] = [...new Map([...copies, ...uncopied].map((draft) => [draft.tab, draft])).values()]
      .filter(({ tab, value }) => value && tab !== TAB && !held.some(({ name }) => name === `tab:${tab}`))
      .sort((a, b) => b.savedAt - a.savedAt)
    if (!latest || this.#value) return
    this.update(JSON.parse(latest.value))
    remember(this.#keyOf(latest.tab), '')
    await post(`drafts/${this.#id}/${latest.tab}`, { value: '' })
  }
}

/** With no `id`, that of the session that has not started. */
export function draftOf(id = 'new'): Draft {
  if (!drafts.has(id)) drafts.set(id, new Draft(id))
  return drafts.get(id)!
}

export function useDraft(id: string | undefined): Draft {
  const draft = draftOf(id)
  const [, show] = useState(draft.content)
  useLayoutEffect(() => {
    const watcher = (): void => show(draft.content)
    draft.watchers.add(watcher)
    return () => void draft.watchers.delete(watcher)
  }, [draft])
  return draft
}

function readLocal(key: string): LocalDraft | undefined {
  return JSON.parse(recall(key) || 'null') ?? undefined
}

/** The id is in the tab's storage only during a reload, because a duplicated tab starts with a copy of that storage. */
function claimTabId(): string {
  const id = kept<string>('tab') ?? crypto.randomUUID()
  keep('tab', undefined)
  addEventListener('pageshow', () => keep('tab', undefined))
  addEventListener('pagehide', () => keep('tab', id))
  // The browser releases the lock when the tab closes, which is how other tabs know that it has.
  navigator.locks.request(`tab:${id}`, { mode: 'shared' }, () => new Promise(() => {})).catch(() => {})
  return id
}
