import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { defineAction, type ActionArgs, type Command, type FlagValues } from '@dsh-keel/dsh-command-line'
import { errorCode, errorMessage, HarnessError, printable, usageError, writeFileAtomic } from '@dsh-keel/dsh-common'
import { BootError } from '@dsh-keel/dsh-loader'
import { describeReport, type ReplayReport } from '@dsh-keel/dsh-replay'
import type { Cli } from '../../cli.ts'
import { pathKind, readSession } from '../sessions/sources.ts'
import { replayInSandbox, type ReplayRequest } from './boot.ts'

const FLAGS = {
  fixture: {
    value: 'DIR',
    help: 'Start from a copy of DIR (default: NAME.fixture beside NAME.jsonl, else the workspace)',
  },
  mask: { value: 'REGEX', repeat: 'all', help: 'Hide matching text on both sides' },
  update: { help: 'Rewrite a snapshot from the replay' },
  policyOnly: { help: "Run no tool, and list the calls that today's rules and guards decide differently" },
} as const

export const command: Command<Cli> = defineAction({
  words: 'LOG|ID|FOLDER...',
  needs: 'a log, a session id or a folder of snapshots',
  help: `Runs today's plugins against a session's recorded model replies, with no key and no provider, in a scratch
copy of the workspace. Exits 0 if they agree with the record. Otherwise shows the first difference and exits 1.
--json prints one object for each session.`,
  flags: FLAGS,
  run,
})

async function run(cli: Cli, { words, flags }: ActionArgs<typeof FLAGS>): Promise<number> {
  const { update, ...request } = requestOf(flags)
  const names = words.flatMap((word) => (pathKind(word) === 'folder' ? logsIn(word) : word))
  let failed = 0
  for (const name of names) {
    try {
      if (!(await replayOne(cli, name, request, update))) failed++
    } catch (error) {
      // One bad log does not keep the others from running.
      if (names.length === 1 || error instanceof BootError || cli.signal.aborted) throw error
      failed++
      if (cli.json)
        cli.print(
          JSON.stringify({ name, agrees: false, error: { code: errorCode(error), message: errorMessage(error) } }),
        )
      else cli.say(`${name}: ${errorMessage(error)}`)
    }
  }
  if (names.length > 1 && !cli.json) cli.print(`${names.length - failed} passed, ${failed} failed`)
  return failed === 0 ? 0 : 1
}

async function replayOne(cli: Cli, name: string, request: ReplayRequest, update: boolean): Promise<boolean> {
  const log = await readSession(cli, name)
  if (update && log.kind === 'log') {
    throw usageError(
      `--update rewrites snapshots, never logs. Make one: dsh sessions export ${name} --format snapshot --output FILE`,
    )
  }
  const beside = name.replace(/\.jsonl$/, '.fixture')
  const fixture = request.fixture ?? (pathKind(beside) === 'folder' ? beside : undefined)
  const { snapshot, ...report } = await replayInSandbox(cli, log, { ...request, fixture })

  const updated = update && !report.agrees
  if (updated) await writeFileAtomic(name, snapshot ?? refuseUpdate(name, report))
  if (cli.json) cli.print(JSON.stringify({ name, ...report, updated }))
  else cli.print(printable(describeReport(name, report) + (updated ? `\n${name}: updated` : '')))
  if (!updated && !cli.json && !fixture && dependsOnFiles(report)) {
    cli.say('The replay began with the workspace as it is now. If that has changed, name its old state with --fixture.')
  }
  return report.agrees || updated
}

/** Whether a built-in tool ran on both sides and answered differently, as opposed to being refused. */
function dependsOnFiles({ difference }: ReplayReport): boolean {
  if (!difference || !/^the result of (?:bash|read|write|edit|glob|grep) /.test(difference.subject)) return false
  return ![difference.recorded, difference.replayed].some((text) => /^\[\w+_DENIED\]/.test(text))
}

function refuseUpdate(name: string, report: ReplayReport): never {
  const message = `${describeReport(name, report)}\nThe replay did not use every recorded reply, so updating would lose some. Record the session again.`
  throw new HarnessError(message, 'NOT_REPLAYABLE')
}

function requestOf(flags: FlagValues<typeof FLAGS>): ReplayRequest & { update: boolean } {
  const { fixture, mask = [], update = false, policyOnly } = flags
  if (policyOnly && (update || fixture))
    throw usageError('--policy-only runs no tool, so it takes neither --update nor --fixture.')
  try {
    return { update, fixture, policyOnly, masks: mask.map((pattern) => new RegExp(pattern, 'gm')) }
  } catch (error) {
    throw usageError(`--mask: ${errorMessage(error)}`)
  }
}

function logsIn(folder: string): string[] {
  const logs = filesBelow(folder).filter((path) => /\.jsonl(\.zstd)?$/.test(path))
  if (logs.length === 0) throw usageError(`There is no .jsonl file in ${folder}.`)
  return logs.sort()
}

function filesBelow(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name)
    if (!entry.isDirectory()) return existsSync(path) ? path : []
    return /^\.|^node_modules$|\.fixture$/.test(entry.name) ? [] : filesBelow(path)
  })
}
