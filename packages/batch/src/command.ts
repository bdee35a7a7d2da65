// `dsh batch` and `dsh worker`. docs/batch.md and docs/fleet.md are their manuals.
import { existsSync, realpathSync, rmSync } from 'node:fs'
import { join, parse, relative, resolve } from 'node:path'
import { defineAction, report, type Command } from '@dsh-keel/dsh-command-line'
import {
  count,
  errorCode,
  errorMessage,
  HarnessError,
  onAbort,
  startTimer,
  usageError,
  withFileLock,
} from '@dsh-keel/dsh-common'
import type { HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { checkSetups, checkSources, defaultModelOf, type Batch } from './batch.ts'
import { FLEET_FLAGS, loadFleet } from './fleet.ts'
import { Git } from './git.ts'
import { runLocally } from './local.ts'
import { claimFolder, Output } from './output.ts'
import { describeTotals, Progress } from './progress.ts'
import { RECORD_FILE, RESULTS_FILE, STATE_FOLDER } from './records.ts'
import { finishedCount } from './results.ts'
import { absoluteFlags } from './task-host.ts'
import { readTasks, refuseProblems, type Task } from './tasks.ts'

const DEFAULT_JOBS = 4
const JOBS_FLAG = {
  names: ['--jobs', '-j'],
  value: 'N',
  number: 'whole',
  help: `How many tasks run at once: ${DEFAULT_JOBS} by default`,
} as const

export const batch: Command<Cli> = defineAction({
  words: 'FILE',
  needs: 'a JSONL or CSV file with an id and a task in each row',
  help: `Run each task of a JSONL or CSV file in a checkout of its own
A row has id and task, and may have cwd, or repo and ref, model, patch, check, maxSteps, maxTokens, maxCost and timeout
--max-cost, --max-tokens and --timeout limit the whole batch. The same command goes on where it stopped`,
  flags: {
    jobs: JOBS_FLAG,
    output: { names: ['--output', '-o'], value: 'FOLDER', help: 'Where results and diffs go: NAME-results by default' },
    keep: { help: "Keep each task's checkout, under work/ in that folder" },
    ...FLEET_FLAGS,
    takeoverMs: {
      names: ['--takeover'],
      value: 'TIME',
      number: 'duration',
      help: 'How long a worker may be silent before another takes its tasks: 30s by default',
    },
  },
  async run(cli: Cli, { words: [file = ''], flags }) {
    cli.reserveStdout()
    const jobs = jobsOf(flags)
    if (flags.temporal && (flags.jobs || flags.keep))
      throw usageError('--jobs and --keep are for a batch on this machine. In a fleet, give --jobs to dsh worker.')
    if ((flags.queue || flags.takeoverMs) && !flags.temporal)
      throw usageError('--queue and --takeover need --temporal.')
    const fleet = flags.temporal ? await loadFleet(cli) : undefined
    const tasks = await readTasks(file, cli.places, (message) => cli.say(`warning: ${message}`))
    const dir = resolve(cli.places.cwd, flags.output ?? `${parse(file).name}-results`)
    const runner: Runner = fleet
      ? (each) => fleet.runOnFleet(each, flags)
      : (each) => runLocally(each, { jobs, keep: !!flags.keep })
    const running = inOutputFolder(dir, (real) => runBatch(cli, { file, tasks, dir: real, isFleet: !!fleet }, runner))
    // After a signal, the tasks get the time to close their turns.
    cli.defer(() =>
      running.then(
        () => {},
        () => {},
      ),
    )
    return running
  },
})

export const worker: Command<Cli> = defineAction({
  help: `Run the tasks of batches that were started with --temporal, until it is stopped`,
  flags: {
    jobs: JOBS_FLAG,
    local: { help: 'First start PostgreSQL and Temporal on this machine, to try a fleet' },
    workDir: { value: 'FOLDER', help: 'Where checkouts go, at the same path on every worker: ~/dsh-work by default' },
    ...FLEET_FLAGS,
  },
  async run(cli: Cli, { flags }) {
    const running = (await loadFleet(cli)).runWorker(cli, { ...flags, jobs: jobsOf(flags) })
    cli.defer(() => running.catch(() => {}))
    await running
    return 0
  },
})

type Runner = (batch: Batch) => Promise<string | undefined>

function jobsOf({ jobs = DEFAULT_JOBS }: { jobs?: number }): number {
  if (jobs < 1) throw usageError('--jobs needs a number from 1 up.')
  return jobs
}

/** Runs `work` as the folder's only writer. A new folder does not outlast a batch that never began. */
async function inOutputFolder<T>(dir: string, work: (realDir: string) => Promise<T>): Promise<T> {
  const isNew = !existsSync(dir)
  await claimFolder(dir)
  let hasLock = false
  try {
    return await withFileLock(join(dir, STATE_FOLDER, 'run'), () => ((hasLock = true), work(realpathSync(dir))), {
      waitMs: 1000,
    })
  } catch (error) {
    if (hasLock || errorCode(error) !== 'FILE_LOCKED') throw error
    throw new HarnessError(`Another dsh batch is running in ${dir}: ${errorMessage(error)}`, 'BATCH_RUNNING')
  } finally {
    // The mirrors go too, or a row's folder would stay as it was before its mistake was mended.
    if (hasLock && !existsSync(join(dir, RECORD_FILE)))
      rmSync(isNew ? dir : join(dir, STATE_FOLDER, 'sources'), { recursive: true, force: true })
  }
}

async function runBatch(
  cli: Cli,
  { file, tasks, dir, isFleet }: { file: string; tasks: Task[]; dir: string; isFleet: boolean },
  run: Runner,
): Promise<number> {
  const { patches, profile, config, maxTokens = 0, maxCost = 0, timeoutMs = 0 } = absoluteFlags(cli)
  const usesDefault = !isFleet && tasks.some((task) => !task.model)
  const model = usesDefault ? await defaultModelOf(cli, join(dir, STATE_FOLDER)) : cli.flags.model
  const identity = { file: resolve(cli.places.cwd, file), setup: { model, patches, profile, config }, fleet: isFleet }
  const output = await Output.read(dir, identity, tasks)
  const stopping = new AbortController()
  const { signal } = stopping
  const progress = new Progress(output.totals, tasks.length, cli.places.env.TERM)
  const stops = [onAbort(cli.signal, () => stopping.abort()), () => progress.stop()]
  const whole: Batch = {
    cli,
    output,
    limits: { maxTokens, maxCost },
    progress,
    git: new Git(cli.places.env, signal),
    signal,
  }
  let limit: string | undefined
  try {
    // A fleet's models and plugins are those of its workers, which this machine need not have.
    refuseProblems(file, [...(await checkSources(whole)), ...(isFleet ? [] : await checkSetups(whole))])
    await output.begin(cli.places.home)
    const done = finishedCount(output.totals)
    progress.say(`Running ${count(tasks.length - done, 'task')}${done ? `; ${done} finished earlier` : ''}.`)
    if (timeoutMs > 0) stops.push(startTimer(timeoutMs, () => stopping.abort()))
    if (done < tasks.length) limit = await run(whole)
    if (signal.aborted && !cli.signal.aborted)
      limit = `Reached the limit on time (${timeoutMs / 1000} s). --timeout changes it.`
  } finally {
    for (const stop of stops) stop()
  }

  const { totals } = output
  const unfinished = tasks.length - finishedCount(totals)
  const results = join(dir, RESULTS_FILE)
  const summary = `${describeTotals(totals, tasks.length)}. The results are in ${relative(cli.places.cwd, results)}.`
  report(cli, { id: output.record.id, total: tasks.length, ...totals, unfinished, results }, [summary])
  if (unfinished > 0 && limit) cli.say(limit)
  if (unfinished + totals.error > 0)
    cli.say(`Run the command again to go on with ${count(unfinished + totals.error, 'task')}.`)
  if (totals.passed === tasks.length) return 0
  return (unfinished > 0 && limit) || totals.passed + totals.limit === tasks.length ? 3 : 1
}
