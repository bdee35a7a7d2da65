import { execFile } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { recordLog } from './logs.ts'
import { inTurn, table, time, type Bench } from './measure.ts'
import type { Sample } from './subject.ts'

const SESSIONS = 5000
const STEPS = 500

async function timed(work: () => Promise<unknown>): Promise<Partial<Sample>> {
  const startedAt = performance.now()
  await work()
  return { ms: performance.now() - startedAt }
}

/** Searches copies of one real log, of which every 500th holds a rare phrase, beside ripgrep over the same files. */
export async function search(bench: Bench): Promise<void> {
  const { rgPath } = createRequire(new URL('../apps/cli/package.json', import.meta.url))('@vscode/ripgrep')
  const keel = await bench.subject()
  const path = await recordLog(keel, 'steps 20')
  const [id, project, log] = [basename(dirname(path)), dirname(dirname(path)), readFileSync(path, 'utf8')]
  for (let n = 1; n < SESSIONS; n++) {
    const copy = log.replace(id, `copy-${n}`)
    mkdirSync(join(project, `copy-${n}`))
    writeFileSync(join(project, `copy-${n}`, basename(path)), n % 500 === 1 ? copy.replaceAll('done', 'Flaky parser done') : copy)
  }

  const title = `Searching ${SESSIONS} sessions (${Math.round((log.length * SESSIONS) / 1e6)} MB)`
  const row = table(title, 'Text', 'Sessions', '`rg -i`', '`dsh sessions search`', 'Ratio', 'In the page', 'Ratio')
  const queries = { 'flaky PARSER': SESSIONS / 500, nowhere: 0, 'coding agent': 0, done: SESSIONS }
  await keel.serve(async (url) => {
    const headers = { authorization: `Bearer ${/token=([\w-]+)/.exec(url)![1]}` }
    for (const [query, expected] of Object.entries(queries)) {
      const check = (found: number, wanted: number): void => {
        if (found !== wanted) throw new Error(`"${query}" was found in ${found} sessions, and is in ${wanted}.`)
      }
      const inCli = async (): Promise<Partial<Sample>> => {
        const { ms, stdout } = await keel.dsh(['sessions', 'search', '--json', query])
        return (check(JSON.parse(stdout).length, expected), { ms })
      }
      const inPage = async (): Promise<void> => {
        const address = new URL(`/api/sessions?${new URLSearchParams({ q: query, limit: '50' })}`, url)
        const answer = await fetch(address, { headers })
        check(((await answer.json()) as { sessions: unknown[] }).sessions.length, Math.min(expected, 50))
      }
      const ripgrep = (): Promise<unknown> =>
        promisify(execFile)(rgPath, ['--no-config', '-i', '-F', query, project], { maxBuffer: 2 ** 29 }).catch((error) => {
          if (error.code !== 1) throw error
        })
      const [rg, cli, page] = await inTurn(bench.runs(7), [() => timed(ripgrep), inCli, () => timed(inPage)])
      const beside = ({ ms }: Sample): string[] => [time(ms), (ms / rg.ms).toFixed(1)]
      row(query, `${expected}`, time(rg.ms), ...beside(cli), ...beside(page))
    }
  })
}

/** A step's time is that of a long run less that of a short one. Both stores sync twice a step, on the same disk. */
export async function postgres(bench: Bench): Promise<void> {
  const { startPostgres } = await import('../packages/session-persistence-postgres/src/server.ts')
  const server = await startPostgres()
  try {
    const keel = await bench.subject()
    const env = { DSH_DATABASE_URL: server.url }
    await keel.work('steps 1', [], env)
    const row = table('A step on each store', 'Step', 'JSONL', 'PostgreSQL', 'Ratio', 'Start-up on JSONL', 'On PostgreSQL')
    for (const [name, task] of Object.entries({ 'A tool that does nothing': 'steps', 'A command': 'bash' })) {
      const [fileShort, fileLong, serverShort, serverLong] = await inTurn(bench.runs(5), [
        () => keel.work(`${task} 1`),
        () => keel.work(`${task} ${STEPS + 1}`),
        () => keel.work(`${task} 1`, [], env),
        () => keel.work(`${task} ${STEPS + 1}`, [], env),
      ])
      const [onFiles, onServer] = [(fileLong.ms - fileShort.ms) / STEPS, (serverLong.ms - serverShort.ms) / STEPS]
      row(name, time(onFiles), time(onServer), (onServer / onFiles).toFixed(2), time(fileShort.ms), time(serverShort.ms))
    }
  } finally {
    await server.stop()
  }
}
