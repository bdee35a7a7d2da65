// What a person is shown before allowing a call. It is loaded when the first approval is asked.
import type { Context } from '@deepseek-ai/cordis'
import type { PendingApproval } from '@dsh-keel/dsh-approval'
import { decodeBytes, isRecord, printable } from '@dsh-keel/dsh-common'
import type {} from '@dsh-keel/dsh-fs'
import { cardOf, type CardDiff } from '@dsh-keel/dsh-session-view'
import type { ApprovalPrompt } from './types.ts'

const MAX_COMPARED_BYTES = 1024 * 1024
const ESCALATION_KEYS = ['sandbox_permissions', 'justification']
const CARD_KEYS = ['command', 'file_path', 'content', 'old_string', 'new_string']

export async function describeApproval(ctx: Context, request: PendingApproval): Promise<ApprovalPrompt> {
  const { id, agent, toolName, reason, escalation, title, choices, arguments: args } = request
  const tool = ctx.get('tools')?.get(toolName, agent)
  const { command, diffs } = cardOf({ name: toolName, arguments: JSON.stringify(args) ?? '' }, tool)

  // An argument is left out only if its exact value is shown in another form.
  const shownValues: unknown[] = [command, ...diffs.flatMap(({ path, oldText, newText }) => [path, oldText, newText])]
  const isShown = (name: string, value: unknown): boolean =>
    ESCALATION_KEYS.includes(name)
      ? typeof value === 'string' && (value === escalation || reason?.includes(value) === true)
      : CARD_KEYS.includes(name) && typeof value === 'string' && shownValues.includes(value)
  const fields = Object.entries(isRecord(args) ? args : args === undefined ? {} : { arguments: args })
    .filter(([name, value]) => !isShown(name, value))
    .map(([name, value]) => ({ name, value: typeof value === 'string' ? value : JSON.stringify(value, undefined, 2) }))

  const shown = {
    title,
    toolName,
    reason,
    // A question about one host or folder names it in its title. Adding "network" would suggest that more is asked for.
    escalation: request.grants ? undefined : escalation,
    command,
    diffs: await Promise.all(diffs.map((diff) => wholeEffect(ctx, request, diff))),
    fields,
    choices: [...choices],
  }
  const spelt = JSON.stringify(shown, (_key, value: unknown) => (typeof value === 'string' ? spellOut(value) : value))
  return { kind: 'approval', id, sessionId: agent.id, ...(JSON.parse(spelt) as typeof shown) }
}

/** A call that writes a whole file or replaces every match does not say what it would destroy, so the file is read. */
async function wholeEffect(
  ctx: Context,
  { agent, signal, arguments: args }: PendingApproval,
  proposed: CardDiff,
): Promise<CardDiff> {
  const fs = ctx.get('fs')
  const { path, oldText, newText } = proposed
  const diff = { ...proposed, oldText: oldText && withLf(oldText), newText: withLf(newText) }
  if (!fs || (oldText !== null && !(isRecord(args) && args.replace_all))) return diff
  try {
    const target = await fs.resolve(path, { cwd: agent.session.header.cwd, signal })
    if (!(await fs.stat(target, signal))) return diff
    const before = withLf(decodeBytes(await fs.readBytes(target, signal, MAX_COMPARED_BYTES))?.text ?? '(binary data)')
    if (diff.oldText === null) return { ...diff, oldText: before, line: 1 }
    const around = before.split(diff.oldText)
    return diff.oldText && around.length > 1
      ? { path, oldText: before, newText: around.join(diff.newText), line: 1 }
      : diff
  } catch {
    return { ...diff, path: `${path} (what it holds now cannot be shown)` }
  }
}

/** The file tools keep a file's line endings, so a difference in them is no change. */
function withLf(text: string): string {
  return text.replaceAll('\r\n', '\n')
}

/** Makes control characters, and characters that take no room, visible. */
function spellOut(text: string): string {
  const escape = (char: string): string => (char === '\r' ? '\\r' : `\\u{${char.codePointAt(0)!.toString(16)}}`)
  return printable(text.replace(/[\r\p{Default_Ignorable_Code_Point}]/gu, escape))
}
