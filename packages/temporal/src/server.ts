// Temporal's development server on loopback, for trying a fleet and for tests.
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import { HarnessError, randomUUID, sleep } from '@dsh-keel/dsh-common'
import {
  findExecutable,
  startChild,
  Watchdog,
  type ChildProcess,
  type Environment,
} from '@dsh-keel/dsh-subprocess/process'
import { Connection } from '@temporalio/client'

const START_TIMEOUT_MS = 90_000

export interface TemporalServer {
  readonly address: string
  /** Ends it at once. Its data stays in its folder. */
  kill(): Promise<void>
  /** Starts it again, on the same port with the same data. */
  start(): Promise<void>
}

/** @param port By default, any free one. */
export async function startTemporal(dir: string, env: Environment, port = 0): Promise<TemporalServer> {
  const program = findExecutable('temporal', env.PATH)
  if (!program) {
    throw new HarnessError(
      '"temporal" is not on the PATH. Install Temporal\'s CLI, which conda-forge has as temporalio-cli.',
      'TEMPORAL_MISSING',
    )
  }
  mkdirSync(dir, { recursive: true, mode: 0o700 })
  const chosen = await claimPort(port)
  const address = `127.0.0.1:${chosen}`
  const flags = [
    '--headless',
    '--ip=127.0.0.1',
    `--port=${chosen}`,
    `--db-filename=${join(dir, 'temporal.db')}`,
    '--sqlite-pragma=journal_mode=WAL',
    '--log-level=error',
  ]
  let child: ChildProcess | undefined
  const isRunning = (): boolean => child?.exitCode === null && child.signalCode === null

  async function kill(): Promise<void> {
    if (isRunning()) await Promise.all([once(child!, 'exit'), child!.kill('SIGKILL')])
  }
  async function start(): Promise<void> {
    let log = ''
    // In a group of its own, it outlasts the Ctrl-C that asks a worker to hand its tasks back.
    child = startChild([program!, 'server', 'start-dev', ...flags], {
      env: { HOME: dir },
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe'],
    })
    const watchdog = new Watchdog(randomUUID())
    watchdog.watch([child.pid!])
    child.on('exit', () => watchdog.stop())
    child.stderr!.on('data', (chunk) => (log = `${log}${chunk}`.slice(-2000)))
    for (const deadline = Date.now() + START_TIMEOUT_MS; isRunning() && Date.now() < deadline; await sleep(200)) {
      if (await answers(address)) return
    }
    await kill()
    throw new HarnessError(`Temporal did not start:\n${log}`, 'TEMPORAL_FAILED')
  }
  await start()
  return { address, kill, start }
}

async function answers(address: string): Promise<boolean> {
  const connection = Connection.lazy({ address, interceptors: [] })
  const ask = (): Promise<unknown> => connection.workflowService.describeNamespace({ namespace: 'default' })
  return connection
    .withDeadline(Date.now() + 2000, ask)
    .then(
      () => true,
      () => false,
    )
    .finally(() => connection.close())
}

/** Resolves to the port if nothing listens on it, or for 0 to a free one. */
async function claimPort(wanted: number): Promise<number> {
  const server = createServer().listen(wanted, '127.0.0.1')
  await once(server, 'listening').catch(() => {
    throw new HarnessError(`Port ${wanted} is taken. Choose another with --temporal 127.0.0.1:PORT.`, 'TEMPORAL_FAILED')
  })
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}
