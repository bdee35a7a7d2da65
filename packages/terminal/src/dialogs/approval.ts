// Asks whether a call may go on. What it would do is printed whole, since a dialog has room for only a few rows.
import { count } from '@dsh-keel/dsh-common'
import type { ApprovalPrompt, PromptAnswer } from '@dsh-keel/dsh-conversation'
import { diffLines, type CardDiff } from '@dsh-keel/dsh-session-view'
import { hasLineNumbers } from '../show/calls.ts'
import { renderDiff } from '../show/diff.ts'
import { renderNote } from '../show/entries.ts'
import { fold, hang, prefixRows } from '../text/layout.ts'
import { linesOf, span, type Line } from '../text/line.ts'
import type { Ui } from '../ui.ts'
import { textField } from './fields.ts'
import { Picker, type Choice } from './picker.ts'

/** Every row of the request starts with this, so that its text cannot pass for the chat's own. */
const GUTTER: Line = [span('┃ ', 'yellow')]
/** About what the dialog and the rows around it take. */
const DIALOG_ROWS = 9

export function askApproval(ui: Ui, prompt: ApprovalPrompt, signal: AbortSignal): Promise<PromptAnswer | undefined> {
  // A choice with no value asks for a reason first.
  const choices: Choice<string | undefined>[] = [
    ...prompt.choices.map(({ id, label }) => ({ value: id, label, key: id === 'once' ? 'y' : undefined })),
    { value: 'refuse', label: 'No', key: 'n' },
    { value: undefined, label: 'No, and say why' },
  ]
  return ui.dialogs.run(signal, async (show, interrupt) => {
    if (signal.aborted) return undefined
    const rows = describeRequest(ui, prompt)
    ui.print(prefixRows(rows, GUTTER, GUTTER), prompt.id)
    const scrolls = rows.length > ui.height - DIALOG_ROWS
    const title = `${prompt.title}${scrolls ? ` The request has ${count(rows.length, 'row')}: scroll up to read it all.` : ''}`

    for (;;) {
      const picked = await interrupt((cautious) => new Picker(title, choices, { cautious, escape: 'cancels the turn' }))
      if (!picked) return void (signal.aborted || ui.cancelTurn())
      const [decision] = picked
      const allowed = prompt.choices.find(({ id }) => id === decision)
      if (allowed)
        ui.print(
          renderNote(`${allowed.label.replace(/^Allow\b|^Always allow\b/, '$&ed')}.`, ui.width, 'dim'),
          prompt.id,
        )
      if (decision) return { decision }
      const reason = await show(textField('What should the agent know?', 'Enter refuses · Esc goes back'))
      if (reason !== undefined) return { decision: 'refuse', reason }
    }
  })
}

function describeRequest(
  ui: Ui,
  { sessionId, toolName, reason, escalation, command, diffs, fields }: ApprovalPrompt,
): Line[] {
  const width = ui.width - 2
  const who = sessionId === ui.conversation.id ? '' : ' (another agent)'
  return [
    ...hang([], [[span('Approval needed: ', 'bold', 'yellow'), span(toolName + who, 'bold')]], width),
    ...(escalation ? hang([], [[span('Asks for: ', 'dim'), span(escalation, 'red', 'bold')]], width) : []),
    ...(reason ? hang([span('Reason: ', 'dim')], linesOf(reason), width) : []),
    ...fields.flatMap(({ name, value }) => describeField(name, value, width)),
    // Last, so that it is nearest to the choices.
    ...(command === undefined ? [] : prefixRows(exactly(command, width - 2, 'bold'), [span('$ ', 'dim')])),
    ...diffs.flatMap((diff) => describeDiff(diff, width)),
  ]
}

function describeField(name: string, value: string, width: number): Line[] {
  const label = span(`${name}: `, 'dim')
  if (!value.includes('\n')) return fold([label, span(value)], width)
  return [...fold([label], width), ...prefixRows(exactly(value, width - 2), [span('  ')])]
}

function describeDiff(diff: CardDiff, width: number): Line[] {
  return [...exactly(diff.path, width, 'bold'), ...renderDiff(diffLines(diff), diff.path, hasLineNumbers(diff), width)]
}

/** Every character, with a mark where a row is broken only because the window is narrow. */
function exactly(text: string, width: number, ...styles: 'bold'[]): Line[] {
  return linesOf(text, ...styles).flatMap((line) =>
    fold(line, width - 1).map((row, index, rows) => (index < rows.length - 1 ? [...row, span('↩', 'dim')] : row)),
  )
}
