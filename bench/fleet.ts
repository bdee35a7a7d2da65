// Batches on one machine and on a fleet. These parts take minutes, so they run only when `--only` names them.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { loadavg } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { PostgresServer } from '../packages/session-persistence-postgres/src/server.ts'
import type { TemporalServer } from '../packages/temporal/src/server.ts'
import { table, time, type Bench } from './measure.ts'
import { ScriptedBatch, type Running } from './scripted-batch.ts'
import { cpuMsOfChildren } from './usage.ts'

const WORKERS = 3
const OUTAGE_MS = 5000
/** Longer than the time after which a silent worker loses its tasks. */
const PAUSE_MS = 45_000
const AT_ONCE = [10, 100]

interface Fleet {
  readonly tasks: ScriptedBatch
  readonly postgres: PostgresServer
  readonly temporal: TemporalServer
  startWorker(jobs?: number): Promise<Running>
  submit(): Running
}

const megabytes = (...processes: Running[]): string => `${Math.round(Math.max(...processes.map((p) => p.peakMb)))} MB`

export async function batch({ node, batchSize }: Bench): Promise<void> {
  const row = table('A batch on one machine', 'Tasks', 'Time', 'CPU time', 'Memory', 'Load')
  for (const size of [batchSize / 10, batchSize]) {
    const tasks = new ScriptedBatch(node, size)
    try {
      const flags = await tasks.agentFlags()
      const stop = startClock()
      const command = await succeeded(tasks.start(['batch', 'tasks.jsonl', ...flags]))
      const { wall, cpu, load } = stop()
      assert.equal(tasks.verify(), 0)
      row(String(size), wall, cpu(), megabytes(command), load)
    } finally {
      await tasks.remove()
    }
  }
}

export async function fleet({ node, batchSize }: Bench): Promise<void> {
  const columns = ['Tasks', 'Time', 'CPU time', 'Of it, Temporal', 'PostgreSQL', 'A worker', '`dsh batch`']
  const row = table('A batch on three workers', ...columns, 'Longest histories', 'Load')
  for (const size of [batchSize / 10, batchSize]) {
    await withFleet(node, size, async ({ tasks, temporal, startWorker, submit }) => {
      const workers = await Promise.all(Array.from({ length: WORKERS }, () => startWorker()))
      const stop = startClock()
      const command = await succeeded(submit())
      const { wall, cpu, load } = stop()
      assert.equal(tasks.verify(), 0)
      const memory = [megabytes(...workers), megabytes(command)]
      row(String(size), wall, cpu(), cpu('temporal'), cpu('postgres'), ...memory, longestHistories(temporal), load)
    })
  }
}

/** Interrupts each part of a fleet in turn, at even distances through the batch. */
export async function faults({ node, batchSize }: Bench): Promise<void> {
  const row = table('A batch under faults', 'Tasks', 'Faults', 'Commands interrupted', 'Time', 'CPU time', 'Load')
  await withFleet(node, batchSize, async ({ tasks, postgres, temporal, startWorker, submit }) => {
    const workers = await Promise.all(Array.from({ length: WORKERS }, () => startWorker()))
    const stop = startClock()
    let command = submit()
    const kill = ({ child, done }: Running): Promise<unknown> => (child.kill('SIGKILL'), done)
    const restartWorker = (at: number) => async () => (await kill(workers[at]!), (workers[at] = await startWorker()))
    const restartServer = (server: PostgresServer | TemporalServer) => async () => {
      await server.kill()
      await sleep(OUTAGE_MS)
      await server.start()
    }
    const pauseWorker = async (): Promise<void> => {
      workers[0]!.child.kill('SIGSTOP')
      await sleep(PAUSE_MS)
      workers[0]!.child.kill('SIGCONT')
    }
    const restartCommand = async () => (await kill(command), (command = submit()))
    const steps = [
      pauseWorker,
      restartWorker(0),
      restartServer(postgres),
      restartWorker(1),
      restartServer(temporal),
      restartWorker(2),
      restartCommand,
    ]
    for (const [at, step] of steps.entries()) {
      while (tasks.results().length < (tasks.size * (at + 1)) / (steps.length + 3)) {
        assert.equal(command.child.exitCode, null, command.stderr)
        await sleep(250)
      }
      assert(tasks.results().length < tasks.size, 'The batch ended before every fault had come.')
      await step()
    }
    await succeeded(command)
    const { wall, cpu, load } = stop()
    for (const { child, stderr } of workers) assert.equal(child.exitCode, null, stderr)
    row(String(tasks.size), String(steps.length), String(tasks.verify()), wall, cpu(), load)
  })
}

/** The model answers nobody until every task waits for it. */
export async function crowd({ node }: Bench): Promise<void> {
  const row = table('Tasks at once on one worker', 'Tasks', 'Memory')
  for (const size of AT_ONCE) {
    await withFleet(node, size, async ({ tasks, startWorker, submit }) => {
      const waiting: (() => void)[] = []
      tasks.beforeReply = () =>
        new Promise<void>((resolve) => {
          if (waiting.push(resolve) >= size) for (const release of waiting) release()
        })
      const worker = await startWorker(size)
      await succeeded(submit())
      assert.equal(tasks.verify(), 0)
      row(String(size), megabytes(worker))
    })
  }
}

async function withFleet(node: string, size: number, work: (fleet: Fleet) => Promise<void>): Promise<void> {
  const { startPostgres } = await import('../packages/session-persistence-postgres/src/server.ts')
  const { startTemporal } = await import('../packages/temporal/src/server.ts')
  const tasks = new ScriptedBatch(node, size)
  let postgres: PostgresServer | undefined, temporal: TemporalServer | undefined
  try {
    postgres = await startPostgres()
    temporal = await startTemporal(join(tasks.root, 'temporal'), process.env)
    tasks.env.DSH_DATABASE_URL = postgres.url
    const address = ['--temporal', temporal.address]
    const startWorker = async (jobs = 4): Promise<Running> => {
      const worker = tasks.start(['worker', ...address, '--jobs', String(jobs), ...(await tasks.agentFlags())])
      for (; !worker.stderr.includes('Taking up to'); await sleep(50)) {
        assert.equal(worker.child.exitCode, null, worker.stderr)
      }
      return worker
    }
    await work({
      tasks,
      postgres,
      temporal,
      startWorker,
      submit: () => tasks.start(['batch', 'tasks.jsonl', ...address]),
    })
  } finally {
    await Promise.all([postgres?.stop(), temporal?.kill()])
    await tasks.remove()
  }
}

async function succeeded(command: Running): Promise<Running> {
  assert.equal(await command.done, 0, command.stderr)
  return command
}

/** Returns what stops it. `cpu` gives the time of one program, or of all but the model. */
function startClock(): () => { wall: string; cpu(program?: string): string; load: string } {
  const [startedAt, before] = [performance.now(), cpuMsOfChildren()]
  return () => {
    const after = cpuMsOfChildren()
    const sumOf = (times: Map<string, number>, only?: string): number =>
      [...times].reduce((sum, [program, ms]) => (only && program !== only ? sum : sum + ms), 0)
    return {
      wall: time(performance.now() - startedAt),
      cpu: (program) => time(sumOf(after, program) - sumOf(before, program)),
      load: loadavg()[0]!.toFixed(0),
    }
  }
}

/** The most events that a workflow of each type had. */
function longestHistories({ address }: TemporalServer): string {
  const args = ['workflow', 'list', '--address', address, '--output', 'json']
  const listed = execFileSync('temporal', args, { encoding: 'utf8', maxBuffer: Infinity })
  const longest: Record<string, number> = {}
  for (const { type, historyLength = 0 } of JSON.parse(listed)) {
    longest[type.name] = Math.max(longest[type.name] ?? 0, Number(historyLength))
  }
  return Object.entries(longest)
    .map(([name, events]) => `${name} ${events}`)
    .sort()
    .join(', ')
}
