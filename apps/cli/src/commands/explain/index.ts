import { report, type ActionArgs, type Command } from '@dsh-keel/dsh-command-line'
import { didYouMean, HarnessError } from '@dsh-keel/dsh-common'
import { explainCall, findCalls } from '@dsh-keel/dsh-session-view/inspect'
import { SessionView, type CallEntry } from '@dsh-keel/dsh-session-view'
import type { Cli } from '../../cli.ts'
import { eventsToShow } from '../sessions/snapshots.ts'
import { readSession } from '../sessions/sources.ts'
import { callListLines, explanationLines } from './render.ts'

export const command: Command<Cli> = {
  words: '[SESSION [CALL]]',
  help: `Shows which plugin registered a call's tool, which listener, guard or rule changed or denied the call,
and how long each took. It reads the log, and runs nothing.

  SESSION  An id, a unique prefix, a log file, or "last" (the default) for the latest session of this folder
  CALL     A call's id or its start, TURN.STEP, a tool's name, or "last". Without it, the calls are listed`,
  run,
}

async function run(cli: Cli, { words }: ActionArgs): Promise<number> {
  const [session, reference] = words
  const log = await readSession(cli, session === 'last' ? undefined : session)
  const view = new SessionView(eventsToShow(log))
  const all = view.entries.filter((entry) => entry.kind === 'call')

  const calls = reference === undefined ? all : choose(view, all, reference)
  const explained = calls.map((call) => ({ call, explanation: explainCall(call) }))
  const data = explained.map(({ call, explanation }) => {
    const { callId, name, turn, step, state, error, durationMs, arguments: args } = call
    return { callId, tool: name, turn, step, arguments: args, state, error, durationMs, ...explanation }
  })
  const list = all.length > 0 ? callListLines(all) : ['The session has no tool calls.']
  const details = (): string[] =>
    explained.flatMap(({ call, explanation }) => ['', ...explanationLines(call, explanation)]).slice(1)
  report(cli, { sessionId: log.meta.id, calls: data }, reference === undefined ? list : details())
  return 0
}

function choose(view: SessionView, all: readonly CallEntry[], reference: string): CallEntry[] {
  const candidates = [
    all.filter(({ callId }) => callId === reference),
    reference === 'last' ? all.slice(-1) : all.filter(({ name }) => name === reference),
    findCalls(view, reference),
  ]
  const found = candidates.find((calls) => calls.length > 0)
  if (found) return found
  const known = new Set(all.flatMap(({ callId, name }) => [callId, name]))
  const hint = didYouMean(reference, known) || ' Leave out the call to list them all.'
  throw new HarnessError(`The session has no call "${reference}".${hint}`, 'CALL_NOT_FOUND')
}
