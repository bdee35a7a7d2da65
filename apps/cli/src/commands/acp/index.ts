import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { serve } from '@dsh-keel/dsh-acp'
import { defineAction, runCommand, type Command } from '@dsh-keel/dsh-command-line'
import { HostBuilder, Reporter } from '@dsh-keel/dsh-host'
import type { Cli } from '../../cli.ts'
import { openStore } from '../sessions/sources.ts'

export const command: Command<Cli> = defineAction({
  help: 'Serve the Agent Client Protocol on stdin and stdout. An editor starts this command.',
  flags: { login: { help: 'Do what "dsh login" does. An editor adds this flag when a key is missing.' } },
  async run(cli: Cli, { flags }) {
    if (flags.login) return runCommand('login', (await import('../login/index.ts')).login, [], cli)
    const output = cli.reserveStdout()
    if (process.stdin.isTTY) cli.say('This command is for an editor to start. For a chat here, run "dsh".')
    // The sessions' hosts may load plugins that leave timers or sockets behind.
    cli.lifetime.mayHaveLeftovers = () => true
    await serve({
      input: process.stdin,
      output,
      version: cli.installation.version,
      places: cli.places,
      asksForTrust: !cli.flags.trustProject && !cli.flags.safe,
      signal: cli.signal,
      boot: (cwd, onLog) => bootIn(cli, cwd, onLog),
      store: () => openStore(cli),
    })
    return 0
  },
})

/** Boots the plugins of the chat in a session's folder, with that project's patches. */
async function bootIn(
  cli: Cli,
  cwd: string,
  onLog: (message: string) => void,
): Promise<{ ctx: Context; close(): Promise<void> }> {
  const { config, patches, profile = config ? undefined : 'terminal' } = cli.flags
  const fromStart = (path: string): string => resolve(cli.places.cwd, path)
  const flags = { ...cli.flags, profile, config: config && fromStart(config), patches: patches?.map(fromStart) }
  const reporter = new Reporter((message) => (process.stderr.write(`dsh: ${message}\n`), onLog(message)))
  reporter.verbose = flags.verbose === true
  const builder = new HostBuilder(cli.installation, { ...cli.places, cwd }, flags, {
    reporter,
    signal: cli.signal,
    defer: (cleanup) => cli.lifetime.defer(cleanup),
  })
  let ctx!: Context
  const exports = { name: 'acp', inject: ['agents'], apply: (own: Context) => void (ctx = own) }
  const host = await builder.boot({ madeRows: [{ ...builder.makeRows([{ name: 'acp' }], 'dsh acp')[0]!, exports }] })
  return { ctx, close: () => host.close() }
}
