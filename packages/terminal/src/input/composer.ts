// The message being written: the editor, with history and completion.
import type { CommandDescriptor } from '@dsh-keel/dsh-commands'
import { prefixRows, truncate } from '../text/layout.ts'
import { span, type Line } from '../text/line.ts'
import { renderMenu, type MenuItem } from '../text/menu.ts'
import type { Input } from '../tty/keys.ts'
import type { Frame } from '../tty/screen.ts'
import { Editor } from './editor.ts'
import type { FileFinder } from './files.ts'
import type { History } from './history.ts'

export const PROMPT: Line = [span('❯ ', 'cyan', 'bold')]

const MAX_SUGGESTIONS = 50
const MENU_ROWS = 11
const EDITOR_ROWS = 12

export interface ComposerParts {
  history: History
  files(): FileFinder
  commands(): readonly CommandDescriptor[]
  submit(text: string): void
  /** Suggestions have arrived. */
  changed(): void
}

interface Suggestion extends MenuItem {
  insert: string
}

interface Menu {
  /** The text before the cursor that a suggestion replaces. */
  token: string
  items: readonly Suggestion[]
  selected: number
  search: AbortController
}

export class Composer {
  readonly editor: Editor = new Editor()
  readonly #parts: ComposerParts
  #menu: Menu | undefined

  constructor(parts: ComposerParts) {
    this.#parts = parts
  }

  /** False means that the key has no meaning here. */
  handle(input: Input): boolean {
    const { editor } = this
    if (this.#menu?.items.length && this.#handleMenu(this.#menu, input.name)) return true
    if (input.name === 'enter') return this.#enter()
    if (input.name === 'tab' || editor.handle(input)) {
      this.#suggest()
      return true
    }
    const direction = ['up', 'ctrl+p'].includes(input.name) ? 1 : ['down', 'ctrl+n'].includes(input.name) ? -1 : 0
    const recalled = direction === 0 ? undefined : this.#parts.history.step(direction, editor.value)
    if (recalled !== undefined) this.set(recalled)
    return direction !== 0
  }

  /** Replaces the text, and offers no completion for it. */
  set(text: string): void {
    this.editor.set(text)
    this.#closeMenu()
  }

  /** The editor, and below it the suggestions or else the `footer`. */
  render(placeholder: string, footer: readonly Line[], width: number, height: number): Frame {
    const menu = this.#menu?.items.length ? this.#menu : undefined
    const choices = menu && renderMenu(menu.items, menu.selected, width - 2, Math.min(MENU_ROWS, height - 2))
    const below = choices ? prefixRows(choices, [span('  ')]) : footer
    const room = Math.max(1, Math.min(EDITOR_ROWS, height - below.length))
    const { rows, cursor } = this.editor.render(PROMPT, width, room)
    const field = this.editor.text ? rows : [truncate([...PROMPT, span(placeholder, 'dim')], width)]
    return { rows: [...field, ...below], cursor }
  }

  #enter(): true {
    const { editor } = this
    this.#closeMenu()
    if (editor.beforeCursor.endsWith('\\')) editor.replaceBeforeCursor(1, '\n')
    else if (editor.text.trim()) {
      this.#parts.history.rewind()
      this.#parts.submit(editor.take())
    }
    return true
  }

  #handleMenu(menu: Menu, key: string): boolean {
    const { items, token } = menu
    const move = ['down', 'ctrl+n'].includes(key) ? 1 : ['up', 'ctrl+p', 'shift+tab'].includes(key) ? -1 : 0
    if (move !== 0) menu.selected = (menu.selected + move + items.length) % items.length
    else if (key === 'escape') this.#closeMenu()
    else if (key === 'tab' || key === 'enter') {
      const { insert } = items[menu.selected]!
      // Enter sends the message if the path is complete already.
      const typedOut = token.startsWith('@') && menu.selected === 0 && insert.trimEnd() === token
      if (key === 'enter' && typedOut) return false
      this.editor.replaceBeforeCursor(token.length, insert)
      // Enter also runs the suggested command, if the user has typed a part of its name or moved to it.
      if (key === 'enter' && token.startsWith('/') && (token !== '/' || menu.selected > 0)) return false
      this.#suggest()
    } else return false
    return true
  }

  #closeMenu(): void {
    this.#menu?.search.abort()
    this.#menu = undefined
  }

  #suggest(): void {
    const { beforeCursor, text } = this.editor
    const token = /^\/[\w-]*$/.test(text) ? beforeCursor : /(?<![\w@])@[^\s@]*$/.exec(beforeCursor.slice(-300))?.[0]
    if (token === this.#menu?.token) return
    const previous = this.#menu?.items ?? []
    this.#closeMenu()
    if (!token) return
    // Until the search answers, the suggestions that still fit stay, so that the menu does not blink.
    const items = token.startsWith('/')
      ? this.#commandsFor(token.slice(1))
      : previous.filter(({ label }) => label.includes(token.slice(1)))
    this.#menu = { token, items, selected: 0, search: new AbortController() }
    if (token.startsWith('@')) void this.#findFiles(this.#menu)
  }

  #commandsFor(start: string): Suggestion[] {
    return this.#parts
      .commands()
      .filter(({ name }) => name.startsWith(start))
      .map(({ name, description, input }) => ({
        label: `/${name}${input ? ` ${input.hint}` : ''}`,
        detail: description,
        insert: `/${name} `,
      }))
  }

  async #findFiles(menu: Menu): Promise<void> {
    const files = this.#parts.files()
    const query = menu.token.slice(1)
    const show = (paths: readonly string[]): void => {
      menu.items = [...new Set(paths)].map((path) => ({ label: path, insert: mentionOf(path) }))
      menu.selected = Math.min(menu.selected, Math.max(0, menu.items.length - 1))
      this.#parts.changed()
    }
    const nearby = await files.complete(query, MAX_SUGGESTIONS)
    if (nearby.length > 0) show(nearby)
    if (nearby.length > 0 && (query === '' || query.endsWith('/'))) return
    show([...nearby, ...(await files.search(query, MAX_SUGGESTIONS, menu.search.signal))])
  }
}

/** A folder is left open, so that completion goes on inside it. */
function mentionOf(path: string): string {
  if (/\s/.test(path)) return `@${JSON.stringify(path)} `
  return path.endsWith('/') ? `@${path}` : `@${path} `
}
