import { mkdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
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

/** Stores copies of a log beside it, numbered from `from` up to but not including `to`. */
function copyLog(path: string, from: number, to: number, change = (log: string, _copy: number) => log): void {
  const [id, project, log] = [basename(dirname(path)), dirname(dirname(path)), readFileSync(path, 'utf8')]
  for (let copy = from; copy < to; copy++) {
    mkdirSync(join(project, `copy-${copy}`))
    writeFileSync(join(project, `copy-${copy}`, basename(path)), change(log.replace(id, `copy-${copy}`), copy))
  }
}

export async function list(bench: Bench): Promise<void> {
  const keel = await bench.subject()
  const path = await recordLog(keel, 'steps 1')
  const row = table('Listing sessions', 'Sessions', '`dsh sessions list --json`')
  let stored = 1
  for (const sessions of [5000, 50_000]) {
    copyLog(path, stored, sessions)
    stored = sessions
    const listAll = async (): Promise<Partial<Sample>> => {
      const { ms, stdout } = await keel.dsh(['sessions', 'list', '--json', '--limit', `${sessions}`])
      if (JSON.parse(stdout).length !== sessions) throw new Error(`The list does not hold ${sessions} sessions.`)
      return { ms }
    }
    row(`${sessions}`, time((await inTurn(bench.runs(3), [listAll]))[0].ms))
  }
}

/** Searches 5,000 sessions of 20 steps for a word that five of them hold. */
export async function search(bench: Bench): Promise<void> {
  const keel = await bench.subject()
  const path = await recordLog(keel, 'steps 20')
  copyLog(path, 1, 5000, (log, copy) => (copy % 1000 === 1 ? log.replaceAll('kkk', 'Needle') : log))
  const five = (ms: number, found: number): Partial<Sample> => {
    if (found !== 5) throw new Error(`The search found ${found} sessions, and not 5.`)
    return { ms }
  }
  const [command, page, rg] = await keel.serve(async (url) => {
    const headers = { authorization: `Bearer ${new URL(url).searchParams.get('token')}` }
    return inTurn(bench.runs(7), [
      async () => {
        const { ms, stdout } = await keel.dsh(['sessions', 'search', 'needle', '--json'])
        return five(ms, JSON.parse(stdout).length)
      },
      async () => {
        const startedAt = performance.now()
        const answer = await fetch(new URL('/api/sessions?q=needle', url), { headers })
        const { sessions } = (await answer.json()) as { sessions: unknown[] }
        return five(performance.now() - startedAt, sessions.length)
      },
      async () => {
        const { ms, stdout } = await keel.run(rgPath, ['-ilF', 'needle', join(keel.home, 'sessions')])
        return five(ms, stdout.trim().split('\n').length)
      },
    ])
  })
  const against = ({ ms }: Sample): string => `${time(ms)} (${(ms / rg.ms).toFixed(1)} times)`
  const row = table('Searching 5,000 sessions', 'Logs', '`rg -il`', '`dsh sessions search`', 'The page')
  row(`${Math.round((statSync(path).size * 5000) / 1e6)} MB`, time(rg.ms), against(command), against(page))
}
