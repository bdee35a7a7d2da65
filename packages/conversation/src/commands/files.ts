// The commands that show and take back what the agent did to files.
import type { History } from '@dsh-keel/dsh-checkpoints'
import { describeLeftAlone, describeRestored, NOTHING } from '@dsh-keel/dsh-checkpoints/describe'
import { count, HarnessError, usageError } from '@dsh-keel/dsh-common'
import type {} from '@dsh-keel/dsh-jobs'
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
export async function undoFrom(call: CommandCall, turn: number): Promise<string[]> {
  const results = await whileIdle(call, (history) => history.undoFrom(turn))
  const lines = results.flatMap((restored) => describeRestored(folderOf(call), restored))
  return lines.length > 0 ? [...lines, ...jobWarning(call)] : [NOTHING.undo]
}

/** Whether a turn or a later one has changed files that can be restored. */
export async function changedFilesFrom({ ctx, chat }: CommandCall, turn: number): Promise<boolean> {
  const history = await ctx.get('keelCheckpoints')?.history(chat.agent.session)
  for (const each of history?.turns() ?? [])
    if (each >= turn && (await history!.diff(each)).files.length > 0) return true
  return false
}

/** The labels of the session's background jobs that are still running. */
export function runningJobs({ ctx, chat }: CommandCall): string[] {
  const jobs = ctx.get('jobs')?.list(chat.agent) ?? []
  return jobs.filter((job) => job.finishedAt === undefined).map(({ label }) => label)
}

function restoreCommand(direction: 'undo' | 'redo', description: string): BuiltIn {
  return {
    name: direction,
    description,
    input: { hint: '[turn]' },
    needsIdle: true,
    async run(call, argument) {
      const turn = turnNumber(direction, argument)
      const restored = await whileIdle(call, (history) => history[direction](turn))
      return restored
        ? [...describeRestored(folderOf(call), restored), ...jobWarning(call)].join('\n')
        : NOTHING[direction]
    },
  }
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
  return jobs.length > 0 ? [`Still running, and able to change files again: ${jobs.join(', ')}.`] : []
}

function turnNumber(command: string, argument: string): number | undefined {
  if (/^\d*$/.test(argument)) return argument ? Number(argument) : undefined
  throw usageError(`/${command} takes the number of a turn, not "${argument}".`)
}

function folderOf({ chat }: CommandCall): string {
  return chat.agent.session.header.cwd ?? ''
}
