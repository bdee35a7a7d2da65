// `dsh undo`, `dsh redo` and `dsh diff`.
import { isatty } from 'node:tty'
import { defineAction, report, type Command, type CommandContext } from '@dsh-keel/dsh-command-line'
import { HarnessError, printable } from '@dsh-keel/dsh-common'
import type {} from '@dsh-keel/dsh-session/persistence'
import { describeLeftAlone, describeRestored, NOTHING, shownPath } from './describe.ts'
import type { History } from './index.ts'

const turn = { value: 'N', number: 'whole' } as const

export const undo: Command = restoreCommand('undo', "Take back the file changes of a session's last turn")
export const redo: Command = restoreCommand('redo', 'Return the file changes that were undone last')

export const diff: Command = defineAction({
  help: 'Print what a session changed in files, as a patch',
  words: '[ID]',
  flags: {
    turn: { ...turn, help: 'Only what this turn changed' },
    binary: { help: 'Include binary files, so that git apply can take all of it' },
  },
  async run(cli, { words, flags }) {
    const changes = await (await historyOf(cli, words[0])).diff(flags.turn)
    const patches = await changes.patches(flags)
    const unsaved = changes.unsaved()
    if (cli.json) {
      const texts = patches.map(({ folder, patch }) => ({ folder, patch: patch.toString() }))
      return (report(cli, { files: changes.files, patches: texts, unsaved }, []), 0)
    }
    const { cwd } = cli.places
    if (patches.length === 0) cli.say(NOTHING.diff)
    for (const { folder, patch } of patches) {
      if (folder !== cwd) cli.say(`In ${shownPath(cwd, folder)}:`)
      // A program gets the bytes as they are. A terminal must not act on control codes in them.
      cli.reserveStdout().write(isatty(1) ? printable(patch.toString()) : patch)
    }
    if (unsaved.length > 0) cli.say(describeLeftAlone(cwd, 'Also changed, but not saved:', unsaved).join('\n'))
    return 0
  },
})

function restoreCommand(direction: 'undo' | 'redo', help: string): Command {
  return defineAction({
    help,
    words: '[ID]',
    flags: { turn: { ...turn, help: 'This turn instead' } },
    async run(cli, { words, flags }) {
      const restored = await (await historyOf(cli, words[0]))[direction](flags.turn)
      if (!restored) throw new HarnessError(NOTHING[direction], 'NOTHING_TO_RESTORE')
      report(cli, restored, describeRestored(cli.places.cwd, restored))
      return restored.conflicts.length > 0 ? 1 : 0
    },
  })
}

/** Without an id, that of the working folder's latest session. */
async function historyOf(cli: CommandContext, id: string | undefined): Promise<History> {
  const { ctx } = await cli.boot()
  const [sessions, checkpoints] = [ctx.get('sessionPersistence'), ctx.get('keelCheckpoints')]
  if (!sessions || !checkpoints) {
    throw new HarnessError(`This configuration keeps no ${sessions ? 'checkpoints' : 'sessions'}.`, 'NO_CHECKPOINTS')
  }
  const { cwd } = cli.places
  const chosen = id
    ? await sessions.resolveId(id)
    : (await sessions.summaries({ cwd, rootsOnly: true, limit: 1 }))[0]?.id
  if (chosen) return checkpoints.history(await sessions.readFrom(chosen, 0))
  const message = `No session has worked in ${cwd}. Give the id of one that "dsh sessions list" shows.`
  throw new HarnessError(message, 'SESSION_NOT_FOUND')
}
