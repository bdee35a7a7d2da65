// Where a fleet's two servers are.
import type { Context } from '@deepseek-ai/cordis'
import type { FleetFlags } from '@dsh-keel/dsh-batch'
import { errorChain, HarnessError, usageError, type Places } from '@dsh-keel/dsh-common'
import type { Database } from '@dsh-keel/dsh-session-persistence-postgres'
import { loadClientConnectConfig } from '@temporalio/envconfig'

type ConnectionOptions = ReturnType<typeof loadClientConnectConfig>['connectionOptions']

export interface Connected<Connection> {
  readonly connection: Connection
  readonly address: string
  readonly namespace: string
  readonly taskQueue: string
}

/** Connects with the settings that Temporal's own tools read: the `TEMPORAL_*` variables and `temporal.toml`. */
export async function connectToTemporal<Connection>(
  { temporal, queue = 'dsh' }: FleetFlags,
  { env }: Places,
  connect: (options: ConnectionOptions) => Promise<Connection>,
): Promise<Connected<Connection>> {
  const variables = Object.entries(env).filter((entry): entry is [string, string] => Boolean(entry[1]))
  const { namespace = 'default', connectionOptions } = loadClientConnectConfig({
    overrideEnvVars: Object.fromEntries(variables),
  })
  const address = temporal ?? connectionOptions.address ?? '127.0.0.1:7233'
  if (address.includes('/'))
    throw usageError('A Temporal address is HOST:PORT, with no scheme or path. For TLS, set TEMPORAL_TLS=true.')
  try {
    return { connection: await connect({ ...connectionOptions, address }), address, namespace, taskQueue: queue }
  } catch (error) {
    const fix = 'Check the address, TEMPORAL_TLS and TEMPORAL_API_KEY. "dsh worker --local" starts a server for trying.'
    throw new HarnessError(
      `Cannot connect to Temporal at ${address}: ${errorChain(error)}. ${fix}`,
      'TEMPORAL_UNAVAILABLE',
    )
  }
}

export function databaseOf(ctx: Context): Database {
  const database = ctx.get('keelPostgres')
  if (database) return database
  throw usageError(
    'A fleet keeps its tasks and sessions in PostgreSQL. Set DSH_DATABASE_URL, to the same database here and on every worker.',
  )
}
