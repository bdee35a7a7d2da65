// Asks whether a call may go on. What it would do is printed whole, since a dialog has room for only a few rows.
import type { ApprovalOutcome, PendingApproval } from '@dsh-keel/dsh-approval'
import { count, isRecord } from '@dsh-keel/dsh-common'
import { revealHidden, withReplacedText } from '@dsh-keel/dsh-conversation'
import { cardOf, diffLines, type CardDiff } from '@dsh-keel/dsh-session-view'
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
/** Arguments that the reason already gives. */
const ESCALATION_KEYS = ['sandbox_permissions', 'justification']
const DIFF_KEYS = ['file_path', 'content', 'old_string', 'new_string']

type Verdict = 'once' | 'session' | 'refuse' | 'explain'

export function askApproval(ui: Ui, request: PendingApproval): Promise<ApprovalOutcome> {
  const { signal, sessionScope, toolName } = request
  const choices: Choice<Verdict>[] = [
    { value: 'once', label: 'Yes, once', key: 'y' },
    ...(sessionScope ? [{ value: 'session' as const, label: 'Yes, for this session', detail: sessionScope }] : []),
    { value: 'refuse', label: 'No', key: 'n' },
    { value: 'explain', label: 'No, and say why' },
  ]
  return ui.dialogs.run(signal, async (show, interrupt) => {
    const rows = await describeRequest(ui, request)
    if (signal.aborted) return 'cancelled'
    ui.print(prefixRows(rows, GUTTER, GUTTER), request.id)
    const scrolls = rows.length > ui.height - DIALOG_ROWS
    const title = `Allow ${toolName}?${scrolls ? ` The request has ${count(rows.length, 'row')}: scroll up to read it all.` : ''}`
    const conclude = (outcome: ApprovalOutcome, note: string): ApprovalOutcome => {
      ui.print(renderNote(note, ui.width, 'dim'), request.id)
      return outcome
    }

    for (;;) {
      const picked = await interrupt((cautious) => new Picker(title, choices, { cautious, escape: 'cancels the turn' }))
      if (!picked) {
        if (!signal.aborted) ui.cancelTurn()
        return 'cancelled'
      }
      if (picked[0] === 'once') return conclude('allowed-once', 'Allowed once.')
      if (picked[0] === 'session')
        return conclude(request.allowForSession(), `Allowed for this session: ${sessionScope}.`)
      if (picked[0] === 'refuse') return request.refuse()
      const reason = await show(textField('What should the agent know?', 'Enter refuses · Esc goes back'))
      if (reason !== undefined) return request.refuse(reason || undefined)
    }
  })
}

async function describeRequest(ui: Ui, request: PendingApproval): Promise<Line[]> {
  const { agent, toolName, reason, escalation, arguments: args } = request
  const width = ui.width - 2
  const card = cardOf(
    { name: toolName, arguments: JSON.stringify(args) ?? '' },
    ui.ctx.get('tools')?.get(toolName, agent),
  )
  const who = agent === ui.conversation.agent ? '' : agent.session.header.origin ? ' (a subagent)' : ' (another agent)'
  const title = [span('Approval needed: ', 'bold', 'yellow'), span(toolName + who, 'bold')]

  // An argument is left out only if its exact value is shown in another form.
  const shownValues = [card.command, ...card.diffs.flatMap(({ path, oldText, newText }) => [path, oldText, newText])]
  const isShown = (key: string, value: unknown): boolean =>
    ESCALATION_KEYS.includes(key)
      ? typeof value === 'string' && (value === escalation || reason?.includes(value) === true)
      : (key === 'command' || DIFF_KEYS.includes(key)) && shownValues.includes(value as string)
  const fields = isRecord(args) ? Object.entries(args) : args === undefined ? [] : [['arguments', args] as const]
  const diffs = await Promise.all(card.diffs.map((diff) => withReplacedText(ui.ctx, request, diff)))

  return [
    ...hang([], [title], width),
    ...(escalation ? hang([], [[span('Asks for: ', 'dim'), span(escalation, 'red', 'bold')]], width) : []),
    ...(reason ? hang([span('Reason: ', 'dim')], linesOf(reason), width) : []),
    ...fields.flatMap(([key, value]) => (isShown(key, value) ? [] : describeField(key, value, width))),
    // Last, so that it is nearest to the choices.
    ...(card.command === undefined ? [] : prefixRows(exactly(card.command, width - 2, 'bold'), [span('$ ', 'dim')])),
    ...diffs.flatMap((diff) => describeDiff(diff, width)),
  ]
}

function describeField(key: string, value: unknown, width: number): Line[] {
  const text = typeof value === 'string' ? value : JSON.stringify(value, undefined, 2)
  const label = span(`${revealHidden(key)}: `, 'dim')
  if (!text.includes('\n')) return fold([label, span(revealHidden(text))], width)
  return [...fold([label], width), ...prefixRows(exactly(text, width - 2), [span('  ')])]
}

function describeDiff(diff: CardDiff, width: number): Line[] {
  const lines = diffLines(diff).map((line) => ({ ...line, text: revealHidden(line.text) }))
  return [...exactly(diff.path, width, 'bold'), ...renderDiff(lines, hasLineNumbers(diff), width)]
}

/** Every character, with a mark where a row is broken only because the window is narrow. */
function exactly(text: string, width: number, ...styles: 'bold'[]): Line[] {
  return linesOf(revealHidden(text), ...styles).flatMap((line) =>
    fold(line, width - 1).map((row, index, rows) => (index < rows.length - 1 ? [...row, span('↩', 'dim')] : row)),
  )
}
