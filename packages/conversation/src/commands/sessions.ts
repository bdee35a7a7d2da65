// The commands that lead to another session. They say which one, and the front end opens it.
import { clip, count, usageError } from '@dsh-keel/dsh-common'
import type { SessionSummary } from '@dsh-keel/dsh-session/persistence'
import { persistenceOf } from '../open.ts'
import { viewOf } from '../view.ts'
import type { BuiltIn } from './types.ts'

const LISTED_SESSIONS = 200

export const resume: BuiltIn = {
  name: 'resume',
  description: 'Go back to an earlier session',
  input: { hint: '[id]' },
  needsIdle: true,
  async menu({ ctx, chat }, argument) {
    const { id, header } = chat.agent.session
    const stored = argument
      ? []
      : await ctx.get('sessionPersistence')?.summaries({ cwd: header.cwd, rootsOnly: true, limit: LISTED_SESSIONS })
    const options = (stored ?? [])
      .filter((summary) => summary.id !== id)
      .map((summary) => ({
        line: `/resume ${summary.id}`,
        label: shortTitle(summary.title),
        detail: detailsOf(summary),
      }))
    return options.length > 0 ? { title: 'Resume which session?', options } : undefined
  },
  async run({ ctx, chat }, argument) {
    const persistence = persistenceOf(ctx)
    if (!argument) return 'This folder has no other session.'
    const id = await persistence.resolveId(argument)
    return id === chat.agent.id ? 'That is this session.' : { text: `Resumed ${id}`, next: { resume: id } }
  },
}

export const rewind: BuiltIn = {
  name: 'rewind',
  description: 'Fork from an earlier turn and edit its message',
  input: { hint: '[turn]' },
  needsIdle: true,
  async menu({ ctx, chat }, argument) {
    const turns = argument ? [] : (await viewOf(ctx, chat.agent.session)).turns.toReversed()
    const options = turns.map(({ turn, prompt }) => ({
      line: `/rewind ${turn}`,
      label: shortTitle(prompt),
      detail: `turn ${turn}`,
    }))
    return options.length > 0 ? { title: 'Rewind to before which message?', options } : undefined
  },
  async run({ ctx, chat: { agent } }, argument) {
    const { turns } = await viewOf(ctx, agent.session)
    if (turns.length === 0) return 'There is no turn to go back to yet.'
    const chosen = turns.find(({ turn }) => `${turn}` === argument)
    if (!chosen) throw usageError(`There is no turn "${argument}". This session has ${count(turns.length, 'turn')}.`)
    return {
      text: `Rewound to before turn ${chosen.turn}. Files stay as they are, and /resume has the old session.`,
      next: { resume: agent.id, fork: true, atTurn: chosen.turn - 1 },
      draft: chosen.prompt,
    }
  },
}

export const fork: BuiltIn = {
  name: 'fork',
  description: 'Go on in a copy of this session',
  needsIdle: true,
  run: ({ chat }) => ({ text: 'Forked. /resume has the old session.', next: { resume: chat.agent.id, fork: true } }),
}

export const startAfresh: BuiltIn = {
  name: 'new',
  aliases: ['clear'],
  description: 'Start a new session',
  needsIdle: true,
  run: ({ chat }) => ({ text: 'New session', next: { like: chat.agent.id } }),
}

function shortTitle(text: string): string {
  return clip(text, 500).replace(/\s+/g, ' ').trim() || '(no message)'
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
