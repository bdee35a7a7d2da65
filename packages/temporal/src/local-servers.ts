// `dsh worker --local`
import { join } from 'node:path'
import type { FleetFlags } from '@dsh-keel/dsh-batch'
import { usageError, writeFileAtomic } from '@dsh-keel/dsh-common'
import type { HostCommandContext } from '@dsh-keel/dsh-host'
import { startPostgres } from '@dsh-keel/dsh-session-persistence-postgres/server'
import { startTemporal } from './server.ts'

/** Runs `work` while both servers run, with their data in the home. */
export async function withLocalServers(
  cli: HostCommandContext,
  { temporal = '127.0.0.1:7233' }: FleetFlags,
  work: (address: string) => Promise<void>,
): Promise<void> {
  const { home, env } = cli.places
  const port = /^(?:127\.0\.0\.1|localhost):(\d{1,5})$/.exec(temporal)?.[1]
  if (!port) throw usageError('With --local, --temporal is the address to listen on, such as 127.0.0.1:7233.')
  const dir = join(home, 'fleet')
  const server = await startTemporal(join(dir, 'temporal'), env, Number(port))
  try {
    // Root runs PostgreSQL as a user who cannot enter the home, so its data is then thrown away at the end.
    const postgres = await startPostgres(process.getuid?.() === 0 ? {} : { dir: join(dir, 'postgres') })
    try {
      Object.assign(env, { DSH_DATABASE_URL: postgres.url })
      // The URL holds the password, so it goes to a private file and not to the screen.
      const file = join(dir, 'env')
      await writeFileAtomic(file, `export DSH_DATABASE_URL=${postgres.url}\n`, { mode: 0o600 })
      cli.print(
        `The fleet's servers are running. In another terminal:\n\n  . ${file}\n  dsh batch FILE --temporal ${server.address}\n`,
      )
      await work(server.address)
    } finally {
      await postgres.stop()
    }
  } finally {
    await server.kill()
  }
}
