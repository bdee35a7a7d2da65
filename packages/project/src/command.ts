import { relative } from 'node:path'
import { defineAction, report, type Action, type Command } from '@dsh-keel/dsh-command-line'
import { printable } from '@dsh-keel/dsh-common'
import { describeGuarded } from './ask.ts'
import { findSetupFiles } from './layout.ts'
import { guardedAmong, saveAnswer } from './trust.ts'

const NOTHING = 'This project has nothing that needs trust.'

function answering(help: string, trusted: boolean | undefined): Action {
  return defineAction({
    help,
    async run(cli) {
      const { cwd, home } = cli.places
      const found = guardedAmong(findSetupFiles(cli.places), home)
      if (trusted !== undefined && found.length > 0) await saveAnswer(home, found, trusted)
      const items = found.map((item) => ({
        ...item,
        state: trusted === undefined ? item.state : trusted ? ('trusted' as const) : ('declined' as const),
      }))
      const lines = items.map((item) =>
        trusted === false
          ? `declined: ${printable(relative(cwd, item.file.path))}`
          : `${item.state}: ${describeGuarded(item, cwd)}`,
      )
      report(
        cli,
        items.map(({ file, state }) => ({ path: file.path, state })),
        lines.length > 0 ? lines : [NOTHING],
      )
      return 0
    },
  })
}

export const command: Command = {
  defaultAction: 'show',
  actions: {
    show: answering(
      "Show the project's files that run code or widen access, and whether you have trusted them",
      undefined,
    ),
    accept: answering('Trust them as they are now', true),
    revoke: answering('Stop trusting them', false),
  },
}
