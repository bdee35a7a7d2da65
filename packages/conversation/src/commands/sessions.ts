// The commands that lead to another session. They say which one, and the front end opens it.
import { clip, count, usageError } from '@dsh-keel/dsh-common'
import type { SessionSummary } from '@dsh-keel/dsh-session/persistence'
import { persistenceOf } from '../open.ts'
import type { Menu } from '../types.ts'
import { viewOf } from '../view.ts'
import { changedFilesFrom, undoFrom } from './files.ts'
import { labelsOf, runningJobs, stopJobs } from './jobs.ts'
import type { BuiltIn, CommandCall } from './types.ts'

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

const REWIND_PARTS = ['both', 'conversation', 'files']

export const rewind: BuiltIn = {
  name: 'rewind',
  description: 'Go back to before a turn: the conversation, the files or both',
  input: { hint: '[turn] [conversation | files | both]' },
  needsIdle: true,
  async menu(call, argument) {
    if (/^\d+$/.test(argument)) return rewindChoices(call, Number(argument))
    const turns = argument ? [] : (await viewOf(call.ctx, call.chat.agent.session)).turns.toReversed()
    const options = turns.map(({ turn, prompt }) => ({
      line: `/rewind ${turn}`,
      label: shortTitle(prompt),
      detail: `turn ${turn}`,
    }))
    return options.length > 0 ? { title: 'Rewind to before which message?', options } : undefined
  },
  async run(call, argument) {
    const { agent } = call.chat
    const [number, part = 'conversation', ...rest] = argument.split(/\s+/)
    const { turns } = await viewOf(call.ctx, agent.session)
    if (turns.length === 0) return 'There is no turn to go back to yet.'
    const chosen = turns.find(({ turn }) => `${turn}` === number)
    if (!chosen) throw usageError(`There is no turn "${number}". This session has ${count(turns.length, 'turn')}.`)
    if (!REWIND_PARTS.includes(part) || rest.length > 0) {
      throw usageError(`After the turn, /rewind takes one of ${REWIND_PARTS.join(', ')}.`)
    }
    if (part === 'files') return (await undoFrom(call, chosen.turn)).join('\n')
    const ended = endedJobs(call)
    // The jobs end anyway. Ending them first keeps them from writing over the restored files.
    if (part === 'both') await stopJobs(call, runningJobs(call))
    // The fork does not have these turns, so only the old session can redo them.
    const files = part === 'both' ? await undoFrom(call, chosen.turn, '/redo in the old session returns them.') : []
    const kept = part === 'both' ? '' : 'Files stay as they are, and '
    return {
      text: [`Rewound to before turn ${chosen.turn}. ${kept}/resume has the old session.${ended}`, ...files].join('\n'),
      next: { resume: agent.id, fork: true, atTurn: chosen.turn - 1 },
      draft: chosen.prompt,
    }
  },
}

/** There is something to choose if files have changed since that turn, or if leaving the session would end jobs. */
async function rewindChoices(call: CommandCall, turn: number): Promise<Menu | undefined> {
  const jobs = runningJobs(call)
  const hasFiles = await changedFilesFrom(call, turn)
  if (!hasFiles && jobs.length === 0) return undefined
  const [ending, staying] = jobs.length > 0 ? [`ends ${labelsOf(jobs)}`, 'jobs keep running'] : []
  const conversation = { line: `/rewind ${turn} conversation`, label: 'The conversation only', detail: ending }
  const withFiles = [
    { line: `/rewind ${turn} both`, label: 'The conversation and the files', detail: ending },
    conversation,
    { line: `/rewind ${turn} files`, label: 'The files only', detail: staying },
  ]
  return { title: `Rewind what, to before turn ${turn}?`, options: hasFiles ? withFiles : [conversation] }
}

/** A session's jobs end when it is left. */
function endedJobs(call: CommandCall): string {
  const jobs = runningJobs(call)
  return jobs.length > 0 ? ` Leaving the old session ends its ${count(jobs.length, 'job')}: ${labelsOf(jobs)}.` : ''
}

export const fork: BuiltIn = {
  name: 'fork',
  description: 'Go on in a copy of this session',
  needsIdle: true,
  run: (call) => ({
    text: `Forked. /resume has the old session.${endedJobs(call)}`,
    next: { resume: call.chat.agent.id, fork: true },
  }),
}

export const startAfresh: BuiltIn = {
  name: 'new',
  aliases: ['clear'],
  description: 'Start a new session',
  needsIdle: true,
  run(call) {
    const ended = endedJobs(call)
    return { text: ended ? `New session.${ended}` : 'New session', next: { like: call.chat.agent.id } }
  },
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
