// `dsh worker`
import { mkdirSync, readdirSync, realpathSync } from 'node:fs'
import { hostname } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Backoff, Git, removeFolder, StartQueue, type WorkerOptions } from '@dsh-keel/dsh-batch'
import { count, errorCode, errorMessage, onAbort, usageError } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import type { HostCommandContext } from '@dsh-keel/dsh-host'
import type {} from '@dsh-keel/dsh-session/persistence'
import { ApplicationFailure, Context as Activity } from '@temporalio/activity'
import { DefaultLogger, NativeConnection, Runtime, Worker, type LogEntry } from '@temporalio/worker'
import { attemptTask, type Workplace } from './attempt.ts'
import { connectToTemporal, databaseOf } from './connection.ts'
import { withLocalServers } from './local-servers.ts'
import { Mirrors } from './mirrors.ts'
import { migrate } from './tables.ts'
import type { Activities } from './workflows.ts'

/** A cancellation reaches a task with the answer to a heartbeat. */
const HEARTBEAT_MS = 1000

export async function runWorker(cli: HostCommandContext, options: WorkerOptions): Promise<void> {
  const { maxCost, maxTokens, timeoutMs } = cli.flags
  if (maxCost || maxTokens || timeoutMs)
    throw usageError('--max-cost, --max-tokens and --timeout limit a batch, so give them to dsh batch.')
  if (options.local)
    return withLocalServers(cli, options, (temporal) => runWorker(cli, { ...options, temporal, local: false }))

  const place = await openWorkplace(cli, options)
  const level = cli.flags.verbose ? 'INFO' : 'ERROR'
  const log = ({ message, meta }: LogEntry): void =>
    cli.say(`Temporal: ${message}${meta?.error ? `: ${errorMessage(meta.error)}` : ''}`)
  // `dsh` handles the signals itself.
  Runtime.install({
    shutdownSignals: [],
    logger: new DefaultLogger(level, log),
    telemetryOptions: { logging: { filter: { core: level, other: 'ERROR' }, forward: {} } },
  })
  const { connection, address, namespace, taskQueue } = await connectToTemporal(options, cli.places, (settings) =>
    NativeConnection.connect(settings),
  )
  try {
    const worker = await Worker.create({
      connection,
      namespace,
      taskQueue,
      workflowBundle: { codePath: fileURLToPath(new URL('../dist/workflows.bundle.js', import.meta.url)) },
      activities: activitiesOf(place),
      maxConcurrentActivityTaskExecutions: options.jobs,
      maxHeartbeatThrottleInterval: 2 * HEARTBEAT_MS,
      // The default grows with the machine's memory, and these workflows are cheap to replay.
      maxCachedWorkflows: 200,
    })
    const running = worker.run()
    cli.say(`Taking up to ${count(options.jobs, 'task')} at once from the queue "${taskQueue}" at ${address}.`)
    const stopListening = onAbort(cli.signal, () => worker.shutdown())
    await running.finally(stopListening)
  } finally {
    await connection.close()
    await removeFolder(place.ownDir)
  }
}

async function openWorkplace(
  cli: HostCommandContext,
  { workDir: given = '~/dsh-work' }: WorkerOptions,
): Promise<Workplace> {
  const { cwd, userHome, env } = cli.places
  // Each task boots a host of its own. This one checks the user's plugins now, and gives the database.
  const { ctx } = await cli.boot()
  const database = databaseOf(ctx)
  const store = ctx.get('sessionPersistence')!
  await migrate(database)

  const named = resolve(cwd, expandTilde(given, userHome))
  mkdirSync(named, { recursive: true, mode: 0o700 })
  const workDir = realpathSync(named)
  const prefix = `worker-${hostname()}-`
  for (const name of readdirSync(workDir)) {
    if (name.startsWith(prefix) && hasEnded(Number(name.slice(prefix.length)))) await removeFolder(join(workDir, name))
  }
  const ownDir = join(workDir, `${prefix}${process.pid}`)
  mkdirSync(ownDir, { recursive: true })

  // A task that is being stopped still saves its changes with this git.
  const git = new Git(env, new AbortController().signal)
  const mirrors = new Mirrors(database, ownDir, { git, userHome, allowHosts: cli.flags.allowHost ?? [] })
  const backoff = new Backoff((message) => cli.say(message))
  return {
    cli,
    database,
    mirrors,
    backoff,
    starts: new StartQueue(),
    git,
    workDir,
    ownDir,
    revoke: (id) => store.revoke(id),
  }
}

function hasEnded(pid: number): boolean {
  // A container that restarts gives its worker the same pid again.
  if (pid === process.pid) return true
  try {
    return !process.kill(pid, 0)
  } catch (error) {
    return errorCode(error) === 'ESRCH'
  }
}

function activitiesOf(place: Workplace): Activities {
  return {
    async runTask(round, position) {
      const activity = Activity.current()
      const signal = activity.cancellationSignal
      const heartbeats = setInterval(() => activity.heartbeat(), HEARTBEAT_MS)
      try {
        return await attemptTask(place, round, position, activity.info.attempt, signal)
      } catch (error) {
        place.cli.say(`Gave up task ${position} of batch ${round.batch}: ${errorMessage(error)}`)
        if (signal.aborted && !place.cli.signal.aborted) throw signal.reason
        // The message may quote a task or a command, so Temporal gets only the code.
        const code = signal.aborted ? 'WORKER_STOPPED' : (errorCode(error) ?? 'UNKNOWN')
        throw ApplicationFailure.create({ type: code, message: code })
      } finally {
        clearInterval(heartbeats)
      }
    },
  }
}
