import { resolve } from 'node:path'
import { usageError } from '@dsh-keel/dsh-common'
import { SessionView, type LogEvent } from '@dsh-keel/dsh-session-view'
import { labelUsage, reportSpend } from '@dsh-keel/dsh-session-view/spend'
import type { Invocation } from './invocation.ts'
import { headerLines, SessionPrinter } from './printer.ts'
import { eventsToShow } from './snapshots.ts'
import { loadPrices, readSession, readTarget, resolveTarget } from './sources.ts'

/** A long transcript goes out in pieces of this many events, never as one string. */
const EVENTS_PER_WRITE = 1000

export async function show(call: Invocation): Promise<number> {
  if (call.options.follow) return follow(call)
  const log = await readSession(call.cli, call.words[0])
  const events = eventsToShow(log)
  const prices = await loadPrices(call.cli)
  if (call.cli.json) {
    const { status, turns, steps, entries } = new SessionView(events, prices)
    const figures = { status: reportSpend(status), turns: turns.map(labelUsage), steps: steps.map(labelUsage) }
    call.cli.print(JSON.stringify({ header: log.meta, ...figures, entries }))
    return 0
  }
  const printer = new SessionPrinter(call.options.full === true, prices)
  call.print(headerLines(log.meta))
  printEvents(call, printer, events)
  call.print(printer.totals())
  return 0
}

/** Goes on until it is interrupted, since a session can be resumed at any time. */
async function follow(call: Invocation): Promise<number> {
  const { cli } = call
  const target = await resolveTarget(cli, call.words[0])
  const { meta } = await readTarget(cli, target)
  const store = await call.store()
  if (target.path !== undefined && store.locate(meta)?.path !== resolve(target.path)) {
    throw usageError('--follow needs a stored session, and this file lies outside the store. Set DSH_HOME to its home.')
  }

  const printer = new SessionPrinter(call.options.full === true, await loadPrices(cli))
  call.report({ type: 'session', ...meta }, () => headerLines(meta))
  for await (const events of store.follow(meta.id, { signal: cli.signal })) {
    if (cli.json) for (const event of events) cli.print(JSON.stringify(event))
    else printEvents(call, printer, events)
  }
  return 0
}

function printEvents(call: Invocation, printer: SessionPrinter, events: readonly LogEvent[]): void {
  for (let start = 0; start < events.length; start += EVENTS_PER_WRITE) {
    call.print(events.slice(start, start + EVENTS_PER_WRITE).flatMap((event) => printer.linesFor(event)))
  }
}
