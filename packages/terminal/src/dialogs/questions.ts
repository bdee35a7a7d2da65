// Puts the model's questions to the user, one after another.
import type { UserAnswer, UserQuestion } from '@dsh-keel/dsh-approval/questions'
import type { PromptAnswer, QuestionPrompt } from '@dsh-keel/dsh-conversation'
import { renderNote } from '../show/entries.ts'
import { hang } from '../text/layout.ts'
import { linesOf, span, type Line } from '../text/line.ts'
import type { Ui } from '../ui.ts'
import type { Interrupt, Show } from './dialogs.ts'
import { textField } from './fields.ts'
import { Picker, type Choice } from './picker.ts'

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
      const answer = await askOne(question, title, show, index === 0 ? interrupt : (make) => show(make(false)))
      if (!answer) return void (signal.aborted || ui.cancelTurn())
      answers.push(answer)
      const text = [...answer.selected, answer.custom].filter(Boolean).join(', ')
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

/** The picker has one row for each option, so what they mean is printed here, where it can wrap. */
function describeQuestion({ header, question, options = [] }: UserQuestion, width: number): Line[] {
  const described = options.some(({ label, description }) => description || label.length > width / 2) ? options : []
  return [
    ...hang([span('? ', 'yellow', 'bold')], linesOf(header ? `${header}: ${question}` : question, 'bold'), width),
    ...described.flatMap(({ label, description }) =>
      hang([span('  • ', 'dim')], [[span(label), span(description ? `: ${description}` : '', 'dim')]], width),
    ),
  ]
}
