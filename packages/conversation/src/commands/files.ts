// The commands that show and take back what the agent did to files.
import type { History } from '@dsh-keel/dsh-checkpoints'
import { describeLeftAlone, describeRestored, NOTHING } from '@dsh-keel/dsh-checkpoints/describe'
import { count, HarnessError, usageError } from '@dsh-keel/dsh-common'
import { labelsOf, runningJobs } from './jobs.ts'
import { typedPath } from './paths.ts'
import type { BuiltIn, CommandCall } from './types.ts'

const MAX_DIFF_LINES = 2000

export const undo: BuiltIn = restoreCommand('undo', 'Take back the file changes of the last turn')
export const redo: BuiltIn = restoreCommand('redo', 'Return the file changes that were undone')

export const diff: BuiltIn = {
  name: 'diff',
  description: 'Show what this session, or one turn, changed in files',
  input: { hint: '[turn | last]' },
  async run(call, argument) {
    const history = await historyOf(call)
    const lastTurn = call.chat.agent.session.latest('turn/start')?.data.turn
    const changes = await history.diff(argument === 'last' ? lastTurn : turnNumber('diff', argument))
    const lines = (await changes.patches()).flatMap(({ patch }) => patch.toString().trimEnd().split('\n'))
    const rest = lines.length - MAX_DIFF_LINES
    return [
      changes.files.length > 0 ? `${count(changes.files.length, 'file')} changed.` : NOTHING.diff,
      ...describeLeftAlone(folderOf(call), 'Also changed, but not saved:', changes.unsaved()),
      ...lines.slice(0, MAX_DIFF_LINES),
      ...(rest > 0 ? [`"dsh diff ${call.chat.agent.id}" prints the other ${count(rest, 'line')} too.`] : []),
    ].join('\n')
  },
}

/** Takes back the file changes of a turn and all later ones, and says what it did. */
export async function undoFrom(call: CommandCall, turn: number, howToRedo?: string): Promise<string[]> {
  const results = await whileIdle(call, (history) => history.undoFrom(turn))
  const lines = results.flatMap((restored) => describeRestored(folderOf(call), restored, howToRedo))
  return lines.length > 0 ? [...lines, ...jobWarning(call)] : [NOTHING.undo]
}

/** Whether a turn or a later one has changed files that can be restored. */
export async function changedFilesFrom({ ctx, chat }: CommandCall, turn: number): Promise<boolean> {
  const history = await ctx.get('keelCheckpoints')?.history(chat.agent.session)
  for (const each of history?.turns() ?? [])
    if (each >= turn && (await history!.diff(each)).files.length > 0) return true
  return false
}

function restoreCommand(direction: 'undo' | 'redo', description: string): BuiltIn {
  return {
    name: direction,
    description,
    input: { hint: '[turn] [file]' },
    needsIdle: true,
    async run(call, argument) {
      const [, number = '', typed] = /^(\d+(?:\s+|$))?(.*)$/s.exec(argument)!
      const turn = turnNumber(direction, number.trim())
      const file = typed ? typedPath(call.ctx, folderOf(call), typed) : undefined
      const results = await whileIdle(call, async (history) => {
        if (direction === 'redo') return [await history.redo(turn, file)]
        if (!file) return [await history.undo(turn)]
        const chosen = turn ?? (await lastTurnThatChanged(history, file))
        return chosen === undefined ? [] : history.revert(file, chosen)
      })
      const lines = results.flatMap((restored) => (restored ? describeRestored(folderOf(call), restored) : []))
      if (lines.length > 0) return [...lines, ...jobWarning(call)].join('\n')
      return file ? `There is no change to ${typed} to ${direction}.` : NOTHING[direction]
    },
  }
}

async function lastTurnThatChanged(history: History, file: string): Promise<number | undefined> {
  for (const turn of history.turns().toReversed())
    if ((await history.diff(turn)).files.some((changed) => changed.file === file)) return turn
  return undefined
}

/** A message that is sent meanwhile waits, so that no turn starts on files that are half restored. */
function whileIdle<T>(call: CommandCall, work: (history: History) => Promise<T>): Promise<T> {
  return call.chat.agent.runMaintenance(async () => work(await historyOf(call)))
}

function historyOf({ ctx, chat }: CommandCall): Promise<History> {
  const checkpoints = ctx.get('keelCheckpoints')
  if (checkpoints) return checkpoints.history(chat.agent.session)
  throw new HarnessError('This configuration keeps no checkpoints. Enable the row "checkpoints".', 'NO_CHECKPOINTS')
}

function jobWarning(call: CommandCall): string[] {
  const jobs = runningJobs(call)
  return jobs.length > 0 ? [`Still running, and able to change files again: ${labelsOf(jobs)}.`] : []
}

function turnNumber(command: string, argument: string): number | undefined {
  if (/^\d*$/.test(argument)) return argument ? Number(argument) : undefined
  throw usageError(`/${command} takes the number of a turn, not "${argument}".`)
}

function folderOf({ chat }: CommandCall): string {
  return chat.agent.session.header.cwd ?? ''
}
