import { hang, truncate } from '../text/layout.ts'
import { linesOf, span } from '../text/line.ts'
import { renderMenu, type MenuItem } from '../text/menu.ts'
import type { Input } from '../tty/keys.ts'
import type { Frame } from '../tty/screen.ts'
import type { Dialog } from './dialogs.ts'

const MAX_ROWS = 11

export interface Choice<T> extends MenuItem {
  value: T
  /** A letter that picks it, besides its number. */
  key?: string
}

export interface PickerOptions {
  /** What Esc does, for the hint. */
  escape?: string
  /** Typing narrows the list. Otherwise the choices are numbered. */
  search?: boolean
  /** Space ticks any number of choices. */
  multiple?: boolean
  /** Nothing is selected and no key is a short cut, since the next keys may be meant for a draft. */
  cautious?: boolean
  selected?: number
}

/** A list to choose from. The answer has one value, or with `multiple` at least one. */
export class Picker<T> implements Dialog<T[]> {
  readonly #title: string
  readonly #choices: readonly Choice<T>[]
  readonly #options: PickerOptions
  readonly #ticked = new Set<Choice<T>>()
  #matches: readonly Choice<T>[]
  #query = ''
  #selected: number

  constructor(title: string, choices: readonly Choice<T>[], options: PickerOptions = {}) {
    this.#title = title
    this.#choices = this.#matches = choices
    this.#options = options
    this.#selected = options.cautious ? -1 : Math.max(0, options.selected ?? 0)
  }

  handle({ name, text }: Input): { answer: T[] } | boolean {
    const { length } = this.#matches
    const current = this.#matches[this.#selected]
    if (['down', 'tab', 'ctrl+n'].includes(name)) return this.#select((this.#selected + 1) % length)
    if (['up', 'shift+tab', 'ctrl+p'].includes(name)) return this.#select((Math.max(0, this.#selected) || length) - 1)
    if (name === 'pagedown') return this.#select(Math.min(length - 1, this.#selected + MAX_ROWS - 1))
    if (name === 'pageup') return this.#select(this.#selected - MAX_ROWS + 1)
    if (name === 'enter' && current) {
      const picked = this.#ticked.size > 0 ? this.#choices.filter((choice) => this.#ticked.has(choice)) : [current]
      return { answer: picked.map(({ value }) => value) }
    }
    if (this.#options.search) {
      if (name === 'backspace') return this.#search(this.#query.replace(/.$/su, ''))
      return name === 'ctrl+u' ? this.#search('') : text !== undefined && this.#search(this.#query + text)
    }
    if (name !== 'text' || !current) return false
    const choice = this.#matches.find(({ key }, index) => text === key || text === `${index + 1}`)
    if (!this.#options.multiple) return choice ? { answer: [choice.value] } : false
    const toggled = text === ' ' ? current : choice
    if (toggled && !this.#ticked.delete(toggled)) this.#ticked.add(toggled)
    return true
  }

  render(width: number, height: number): Frame {
    const { search, multiple, escape = 'cancels' } = this.#options
    const title = hang([], linesOf(this.#title, 'bold'), width).slice(0, 3)
    const items = this.#matches.map((choice, index) => {
      const box = multiple ? `[${this.#ticked.has(choice) ? 'x' : ' '}] ` : ''
      return search ? choice : { label: `${index + 1}. ${box}${choice.label}`, detail: choice.detail }
    })
    const room = Math.max(2, Math.min(MAX_ROWS, height - title.length - 1))
    const menu = items.length > 0 ? renderMenu(items, this.#selected, width, room) : [[span('  No match.', 'dim')]]
    const typing = search ? 'Type to search · ' : multiple ? 'Space ticks · ' : ''
    const how = this.#selected < 0 ? 'Typing goes on with your message · ' : typing
    const hint = this.#query
      ? [span('  Search: ', 'dim'), span(this.#query)]
      : [span(`  ${how}↑↓ and Enter choose · Esc ${escape}`, 'dim')]
    return { rows: [...title, ...menu, truncate(hint, width)] }
  }

  #select(index: number): true {
    this.#selected = Math.max(0, index || 0)
    return true
  }

  #search(query: string): true {
    const words = query.toLowerCase().split(/\s+/)
    this.#query = query
    this.#matches = this.#choices.filter(({ label, detail = '' }) => {
      const haystack = `${label} ${detail}`.toLowerCase()
      return words.every((word) => haystack.includes(word))
    })
    return this.#select(0)
  }
}
