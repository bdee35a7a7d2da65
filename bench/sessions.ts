import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { inTurn, table, time, type Bench } from './measure.ts'
import type { Sample, Subject } from './subject.ts'

/** Prints how long it takes to read a file and parse each line. It works on bytes, since 500 MB is no string. */
const READ_AND_PARSE = `
  const startedAt = performance.now()
  const bytes = require('fs').readFileSync(process.argv[1])
  const records = []
  for (let start = 0, end; (end = bytes.indexOf(10, start)) > 0; start = end + 1) records.push(JSON.parse(bytes.toString('utf8', start, end)))
  console.log(performance.now() - startedAt)`

const STEPS_A_WRITE = 1000

/** Runs a short task for real, and returns the path of its log. */
async function recordLog(keel: Subject, task: string): Promise<string> {
  keel.clear('sessions')
  await keel.work(task)
  const root = join(keel.home, 'sessions')
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' })
  return join(
    root,
    files.find((file) => file.endsWith('.jsonl'))!,
  )
}

/** Grows a real log to `steps` steps by repeating its second step, which is much quicker than running them. */
function stretchLog(path: string, steps: number): void {
  const lines = readFileSync(path, 'utf8').trimEnd().split('\n')
  const [second, third] = [2, 3].map((step) =>
    lines.findIndex((line) => line.includes('"step/start"') && line.includes(`"step":${step}`)),
  ) as [number, number]
  const template = lines.slice(second, third)
  const moved = (line: string, step: number, by: number): string =>
    `${line
      .replace(/(?<="seq":|"sourceEventSeqs":\[)\d+/g, (seq) => `${Number(seq) + by}`)
      .replace(/"step":\d+/, `"step":${step}`)
      .replaceAll('bench-2"', `bench-${step}"`)}\n`

  writeFileSync(path, `${lines.slice(0, second).join('\n')}\n`)
  let batch = ''
  for (let step = 2; step <= steps; step++) {
    for (const line of template) batch += moved(line, step, (step - 2) * template.length)
    if (step % STEPS_A_WRITE !== 0) continue
    appendFileSync(path, batch)
    batch = ''
  }
  appendFileSync(
    path,
    batch +
      lines
        .slice(third)
        .map((line) => moved(line, steps + 1, (steps - 2) * template.length))
        .join(''),
  )
}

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
