// Dialogs in which the user types an answer.
import { PROMPT } from '../input/composer.ts'
import { Editor } from '../input/editor.ts'
import { hang, lineWidth, truncate } from '../text/layout.ts'
import { linesOf, span } from '../text/line.ts'
import type { Frame } from '../tty/screen.ts'
import type { Dialog } from './dialogs.ts'

/** Asks for text, which may be empty. */
export function textField(title: string, hint: string): Dialog<string> {
  const editor = new Editor()
  return {
    handle: (input) => (input.name === 'enter' ? { answer: editor.value.trim() } : editor.handle(input)),
    render: (width, height) => framed(title, editor.render(PROMPT, width, Math.max(1, height - 4)), hint, width),
  }
}

/** Asks for a secret, and shows only its length. */
export function secretField(title: string, hint: string): Dialog<string> {
  let secret = ''
  return {
    handle({ name, text }) {
      if (name === 'enter') return secret ? { answer: secret } : true
      if (name === 'backspace') secret = secret.slice(0, -1)
      else if (name === 'ctrl+u' || name === 'ctrl+w') secret = ''
      else if (text === undefined) return false
      else secret += text.replace(/\s/g, '')
      return true
    },
    render(width) {
      const row = truncate([...PROMPT, span('•'.repeat(secret.length))], width - 1)
      return framed(title, { rows: [row], cursor: { row: 0, column: lineWidth(row) } }, hint, width)
    },
  }
}

function framed(title: string, { rows, cursor }: Required<Frame>, hint: string, width: number): Frame {
  const heading = hang([], linesOf(title, 'bold'), width).slice(0, 3)
  return {
    rows: [...heading, ...rows, truncate([span(`  ${hint}`, 'dim')], width)],
    cursor: { ...cursor, row: cursor.row + heading.length },
  }
}
