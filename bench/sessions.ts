import { mkdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { recordLog, stretchLog } from './logs.ts'
import { inTurn, table, time, type Bench } from './measure.ts'
import type { Sample } from './subject.ts'

/** Prints how long it takes to read a file and parse each line. It works on bytes, since 500 MB is no string. */
const READ_AND_PARSE = `
  const startedAt = performance.now()
  const bytes = require('fs').readFileSync(process.argv[1])
  const records = []
  for (let start = 0, end; (end = bytes.indexOf(10, start)) > 0; start = end + 1) records.push(JSON.parse(bytes.toString('utf8', start, end)))
  console.log(performance.now() - startedAt)`

export async function resume(bench: Bench): Promise<void> {
  const [keel, empty] = [await bench.subject(), await bench.subject()]
  const row = table(
    'Resuming a session',
    'Steps',
    'Log',
    'Resume and answer',
    'Start-up',
    'Read and parse',
    'Resume less start-up, against that',
  )
  for (const steps of [10_000, 100_000]) {
    const path = await recordLog(keel, 'steps 2')
    stretchLog(path, steps)
    const { size } = statSync(path)
    const [resumed, started, parsed] = await inTurn(bench.runs(steps > 10_000 ? 3 : 7), [
      () => (truncateSync(path, size), keel.work('steps 0', ['--continue'])),
      () => empty.work('steps 0'),
      async (): Promise<Partial<Sample>> => ({ ms: Number((await keel.node(['-e', READ_AND_PARSE, path])).stdout) }),
    ])
    const ratio = ((resumed.ms - started.ms) / parsed.ms).toFixed(2)
    row(`${steps}`, `${Math.round(size / 1e6)} MB`, time(resumed.ms), time(started.ms), time(parsed.ms), ratio)
  }
}

export async function list(bench: Bench): Promise<void> {
  const keel = await bench.subject()
  const path = await recordLog(keel, 'steps 1')
  const [id, project, log] = [basename(dirname(path)), dirname(dirname(path)), readFileSync(path, 'utf8')]
  const row = table('Listing sessions', 'Sessions', '`dsh sessions list --json`')
  let stored = 1
  for (const sessions of [5000, 50_000]) {
    for (; stored < sessions; stored++) {
      mkdirSync(join(project, `copy-${stored}`))
      writeFileSync(join(project, `copy-${stored}`, basename(path)), log.replace(id, `copy-${stored}`))
    }
    const listAll = async (): Promise<Partial<Sample>> => {
      const { ms, stdout } = await keel.dsh(['sessions', 'list', '--json', '--limit', `${sessions}`])
      if (JSON.parse(stdout).length !== sessions) throw new Error(`The list does not hold ${sessions} sessions.`)
      return { ms }
    }
    row(`${sessions}`, time((await inTurn(bench.runs(3), [listAll]))[0].ms))
  }
}
