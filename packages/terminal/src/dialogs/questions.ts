// Puts the model's questions to the user, one after another.
import type { UserAnswer, UserQuestion } from '@dsh-keel/dsh-approval/questions'
import type { PromptAnswer, QuestionPrompt } from '@dsh-keel/dsh-conversation'
import { renderNote } from '../show/entries.ts'
import { fold, hang, prefixRows } from '../text/layout.ts'
import { linesOf, span, type Line } from '../text/line.ts'
import { renderMarkdown } from '../text/markdown.ts'
import type { Ui } from '../ui.ts'
import type { Interrupt, Show } from './dialogs.ts'
import { textField } from './fields.ts'
import { Picker, type Choice } from './picker.ts'

const GUTTER: Line = [span('┃ ', 'magenta')]

export function askQuestions(
  ui: Ui,
  { questions }: QuestionPrompt,
  signal: AbortSignal,
): Promise<PromptAnswer | undefined> {
  return ui.dialogs.run(signal, async (show, interrupt) => {
    const answers: UserAnswer[] = []
    for (const [index, question] of questions.entries()) {
      signal.throwIfAborted()
      const group = `question ${index}`
      ui.print(describeQuestion(question, ui.width), group)
      const title = questions.length > 1 ? `Your answer (${index + 1} of ${questions.length})` : 'Your answer'
      // Only the first question can take the user by surprise.
      const open: Interrupt = index === 0 ? interrupt : (make) => show(make(false))
      const answer = await (isReview(question)
        ? askToReview(ui, question, show, open)
        : askOne(question, title, show, open))
      if (!answer) return void (signal.aborted || ui.cancelTurn())
      answers.push(answer)
      const isEdited = isReview(question) && answer.custom && answer.selected[0] === question.options?.[0]?.label
      const text = [...answer.selected, isEdited ? 'with your changes' : answer.custom].filter(Boolean).join(', ')
      ui.print(renderNote(`→ ${text || '(skipped)'}`, ui.width, 'cyan'), group)
    }
    return { answers }
  })
}

async function askOne(
  { id, options = [], multiSelect }: UserQuestion,
  title: string,
  show: Show,
  open: Interrupt,
): Promise<UserAnswer | undefined> {
  if (options.length === 0) {
    const custom = await open(() => textField(title, 'Enter answers · Esc cancels the turn'))
    return custom === undefined ? undefined : { id, selected: [], custom }
  }
  const choices: Choice<string | undefined>[] = [
    ...options.map(({ label }) => ({ label, value: label })),
    { label: 'Something else…', value: undefined },
  ]
  for (;;) {
    const escape = 'cancels the turn'
    const picked = await open((cautious) => new Picker(title, choices, { cautious, multiple: multiSelect, escape }))
    const selected = picked?.filter((label) => label !== undefined) ?? []
    if (!picked?.includes(undefined)) return picked && { id, selected }
    const custom = await show(textField(title, 'Enter answers · Esc goes back'))
    if (custom !== undefined) return { id, selected, custom }
  }
}

/** A text such as a plan, with one option that accepts it and one that refuses it. */
function isReview({ editable, detail, options }: UserQuestion): boolean {
  return editable === true && detail !== undefined && options?.length === 2
}

async function askToReview(
  ui: Ui,
  question: UserQuestion,
  show: Show,
  open: Interrupt,
): Promise<UserAnswer | undefined> {
  const { id, detail = '', options = [] } = question
  const [accept, refuse] = options.map(({ label }) => label) as [string, string]
  const choices = [
    { value: 'accept', label: accept, key: 'y' },
    { value: 'edit', label: 'Edit it in your editor', key: 'e' },
    { value: 'refuse', label: refuse, key: 'n' },
  ]
  for (let text = detail; ;) {
    const [picked] =
      (await open((cautious) => new Picker(question.question, choices, { cautious, escape: 'cancels the turn' }))) ?? []
    const isEdited = text.trim() !== detail.trim()
    if (!picked) return undefined
    if (picked === 'accept') return { id, selected: [accept], ...(isEdited && { custom: text }) }
    if (picked === 'edit') {
      const edited = await ui.edit(text)
      if (edited && edited !== text.trimEnd()) ui.print(describeDetail((text = edited), ui.width))
      continue
    }
    const said = await show(textField('What should change?', 'Enter sends it, also if empty · Esc goes back'))
    if (said !== undefined)
      return { id, selected: [refuse], custom: isEdited ? `${said}\n\nMy version:\n${text}`.trim() : said }
  }
}

function describeDetail(detail: string, width: number): Line[] {
  const rows = renderMarkdown(detail, width - 2).flatMap((line) => fold(line, width - 2))
  return prefixRows(rows, GUTTER, GUTTER)
}

/** The picker has one row for each option, so what they mean is printed here, where it can wrap. */
function describeQuestion(asked: UserQuestion, width: number): Line[] {
  const { header, question, detail = '', options = [] } = asked
  if (isReview(asked)) return describeDetail(detail, width)
  const described = options.some(({ label, description }) => description || label.length > width / 2) ? options : []
  return [
    ...hang([span('? ', 'yellow', 'bold')], linesOf(header ? `${header}: ${question}` : question, 'bold'), width),
    ...describeDetail(detail, width),
    ...described.flatMap(({ label, description }) =>
      hang([span('  • ', 'dim')], [[span(label), span(description ? `: ${description}` : '', 'dim')]], width),
    ),
  ]
}
