// A private PostgreSQL server on loopback, for tests, benchmarks and trying things out.
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import {
  chownSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join, resolve } from 'node:path'
import pg from 'pg'
import { errorMessage, HarnessError, randomUUID, sleep } from '@dsh-keel/dsh-common'
import { findExecutable, outputOfSync, startChild, Watchdog, type ChildProcess } from '@dsh-keel/dsh-subprocess/process'

const DEBIAN_FOLDER = '/usr/lib/postgresql'
const START_TIMEOUT_MS = 60_000

export interface PostgresServer {
  /** The connection string of its first database. */
  readonly url: string
  /** Makes an empty database, and resolves to its connection string. */
  newDatabase(): Promise<string>
  /** Ends it as a crash would: nothing is written out, and the next start recovers from the write-ahead log. */
  kill(): Promise<void>
  /** Starts it again, on the same port with the same data. */
  start(): Promise<void>
  /** Shuts it down. Its data is deleted unless `dir` was given. */
  stop(): Promise<void>
}

export interface ServerOptions {
  /** Where to keep its data between runs. By default, a temp folder. */
  dir?: string
  port?: number
  /** Settings of the server, such as `fsync=off`. */
  settings?: readonly string[]
}

/** PostgreSQL refuses to run as root, so root runs it as `nobody`, who must be able to reach `dir`. */
export async function startPostgres({ dir, port, settings: extra = [] }: ServerOptions = {}): Promise<PostgresServer> {
  const [initdb, postgres] = [findProgram('initdb'), findProgram('postgres')]
  const idOf = (flag: string): number => Number(outputOfSync(['id', flag, 'nobody'], {}))
  const owner = process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : undefined
  const root = resolve(dir ?? mkdtempSync(join(tmpdir(), 'dsh-postgres-')))
  const [data, passwordFile] = [join(root, 'data'), join(root, 'password')]
  const options = { ...owner, cwd: root, env: { LC_ALL: 'C' } }

  if (!existsSync(join(data, 'PG_VERSION'))) {
    mkdirSync(root, { recursive: true, mode: 0o700 })
    writeFileSync(passwordFile, randomBytes(16).toString('hex'), { mode: 0o600 })
    if (owner) for (const path of [root, passwordFile]) chownSync(path, owner.uid, owner.gid)
    const flags = ['--username=dsh', `--pwfile=${passwordFile}`, '--auth=scram-sha-256', '--encoding=UTF8', '--no-sync']
    try {
      outputOfSync([initdb, '--pgdata', data, ...flags], options)
    } catch (error) {
      const hint = owner ? ' It runs as the user nobody, who must be able to reach that folder and the programs.' : ''
      throw new HarnessError(`Cannot set up PostgreSQL in ${root}: ${errorMessage(error)}.${hint}`, 'POSTGRES_FAILED')
    }
  }
  port ??= await freePort()
  const urlOf = (database: string): string =>
    `postgres://dsh:${readFileSync(passwordFile, 'utf8')}@127.0.0.1:${port}/${database}`
  const url = urlOf('postgres')
  const settings = [`port=${port}`, 'listen_addresses=127.0.0.1', 'unix_socket_directories=', ...extra]
  let child: ChildProcess | undefined
  const isRunning = (): boolean => child?.exitCode === null && child.signalCode === null

  const end = async (signal: NodeJS.Signals): Promise<void> => {
    if (isRunning()) await Promise.all([once(child!, 'exit'), child!.kill(signal)])
  }
  const start = async (): Promise<void> => {
    if (isRunning()) return
    let log = ''
    // In a group of its own, it outlasts the Ctrl-C at which its clients save their work.
    child = startChild([postgres, '-D', data, ...settings.flatMap((setting) => ['-c', setting])], {
      ...options,
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe'],
    })
    const watchdog = new Watchdog(randomUUID())
    watchdog.watch([child.pid!])
    child.on('exit', () => watchdog.stop())
    child.stderr!.on('data', (chunk) => (log = `${log}${chunk}`.slice(-2000)))
    for (const deadline = Date.now() + START_TIMEOUT_MS; isRunning() && Date.now() < deadline; await sleep(50)) {
      if (await run(url, 'SELECT 1').catch(() => false)) return
    }
    await end('SIGQUIT')
    throw new HarnessError(`PostgreSQL did not start:\n${log}`, 'POSTGRES_FAILED')
  }

  await start()
  return {
    url,
    start,
    kill: () => end('SIGQUIT'),
    async stop() {
      await end(dir ? 'SIGINT' : 'SIGQUIT')
      if (!dir) rmSync(root, { recursive: true, force: true })
    },
    async newDatabase() {
      const name = `dsh_${randomBytes(6).toString('hex')}`
      await run(url, `CREATE DATABASE ${name}`)
      return urlOf(name)
    },
  }
}

async function run(url: string, statement: string): Promise<true> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 5000 }).on('error', () => {})
  try {
    await client.connect()
    await client.query(statement)
    return true
  } finally {
    await client.end()
  }
}

/** Debian keeps the server's programs off `PATH`, in a folder for each version. */
function findProgram(name: string): string {
  const versions = existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER).sort((a, b) => Number(b) - Number(a)) : []
  // Uses the process: the server belongs to no host.
  const folders = [process.env.PATH, ...versions.map((version) => join(DEBIAN_FOLDER, version, 'bin'))]
  const path = findExecutable(name, folders.join(delimiter))
  if (path) return path
  const fix = 'Install it with "apt-get install postgresql", or from conda-forge.'
  throw new HarnessError(`PostgreSQL's ${name} is not on PATH. ${fix}`, 'POSTGRES_MISSING')
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}
