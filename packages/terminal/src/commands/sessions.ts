// Commands that move to another session.
import { clip, count, HarnessError, usageError } from '@dsh-keel/dsh-common'
import type { SessionRequest } from '@dsh-keel/dsh-conversation'
import type { SessionSummary } from '@dsh-keel/dsh-session/persistence'
import { Picker } from '../dialogs/picker.ts'
import type { Ui } from '../ui.ts'
import type { ChatCommand, Invocation } from './types.ts'

const LISTED_SESSIONS = 200

export const resume: ChatCommand = {
  name: 'resume',
  description: 'Go back to an earlier session',
  input: { hint: '[id]' },
  needsIdle: true,
  async run({ ui, argument, show }) {
    const persistence = ui.ctx.get('sessionPersistence')
    if (!persistence) throw new HarnessError('Sessions are not stored, so none can be resumed.', 'NO_PERSISTENCE')
    const { id, header } = ui.conversation.agent.session
    let sessionId = argument ? await persistence.resolveId(argument) : undefined
    if (!sessionId) {
      const stored = await persistence.summaries({ cwd: header.cwd, rootsOnly: true, limit: LISTED_SESSIONS })
      const choices = stored
        .filter((summary) => summary.id !== id)
        .map((summary) => ({ value: summary.id, label: shortTitle(summary.title, ui), detail: detailsOf(summary) }))
      if (choices.length === 0) return 'This folder has no other session.'
      sessionId = (await show(new Picker('Resume which session?', choices, { search: true })))?.[0]
    }
    if (sessionId === id) return 'That is this session.'
    if (sessionId) await ui.switchTo({ sessionId }, `Resumed ${sessionId}`)
    return undefined
  },
}

export const rewind: ChatCommand = {
  name: 'rewind',
  description: 'Fork from an earlier turn and edit its message',
  input: { hint: '[turn]' },
  needsIdle: true,
  async run(invocation) {
    const { ui } = invocation
    const { agent, view } = ui.conversation
    if (view.turns.length === 0) return 'There is no turn to go back to yet.'
    const chosen = await chooseTurn(invocation)
    if (!chosen) return
    const heading = `Rewound to before turn ${chosen.turn}. Files stay as they are, and /resume has the old session.`
    await branch(ui, { sessionId: agent.id, fork: true, atTurn: chosen.turn - 1 }, heading)
    ui.offerDraft(chosen.prompt)
    return undefined
  },
}

export const startAfresh: ChatCommand = {
  name: 'new',
  aliases: ['clear'],
  description: 'Start a new session',
  needsIdle: true,
  run: ({ ui }) => branch(ui, { preset: ui.conversation.agent.session.header.agentPreset }, 'New session'),
}

/** Switches, keeping the model and the permission: going back in time must not bring back a wider permission. */
async function branch(ui: Ui, request: SessionRequest, heading: string): Promise<void> {
  const { agent, permission } = ui.conversation
  await ui.switchTo(request, heading, agent.options)
  const presets = ui.ctx.get('permissionPresets')
  if (permission === undefined || !presets?.names.includes(permission)) return
  if (ui.conversation.permission !== permission) presets.set(ui.conversation.agent.session, permission)
}

async function chooseTurn({ ui, argument, show }: Invocation): Promise<{ turn: number; prompt: string } | undefined> {
  const { turns } = ui.conversation.view
  if (argument) {
    const named = turns.find(({ turn }) => `${turn}` === argument)
    if (named) return named
    throw usageError(`There is no turn "${argument}". This session has ${count(turns.length, 'turn')}.`)
  }
  const choices = turns.map((turn) => ({
    value: turn,
    label: shortTitle(turn.prompt, ui),
    detail: `turn ${turn.turn}`,
  }))
  return (await show(new Picker('Rewind to before which message?', choices.reverse(), { search: true })))?.[0]
}

function shortTitle(text: string, { width }: Ui): string {
  return clip(clip(text, 500).replace(/\s+/g, ' ').trim(), Math.max(20, width >> 1)) || '(no message)'
}

function detailsOf({ id, updatedAt, holder, unreadable }: SessionSummary): string {
  const flag = unreadable ? 'unreadable' : holder && `open in process ${holder.pid}`
  return [flag, ageOf(updatedAt), id.replace(/^session-/, '').slice(0, 8)].filter(Boolean).join(' · ')
}

function ageOf(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000)
  if (minutes < 1) return 'just now'
  if (minutes < 60) return `${minutes} min ago`
  return minutes < 24 * 60
    ? `${Math.floor(minutes / 60)} h ago`
    : `${count(Math.floor(minutes / (24 * 60)), 'day')} ago`
}
