import type { CommandContext } from '@dsh-keel/dsh-command-line'
import { processPlaces } from '@dsh-keel/dsh-common'
import { HostBuilder, type Host, type HostSettings } from '@dsh-keel/dsh-host'
import type { Composition } from '@dsh-keel/dsh-loader'
import type { CommandLine } from './args.ts'
import { installation } from './installation.ts'
import type { Lifetime } from './process/lifetime.ts'

/** One run of `dsh`: it builds hosts from the command line, and ties them to this process. */
export class Cli extends HostBuilder implements CommandContext {
  /** The arguments that `dsh` did not take, without the subcommand's name. `--json` is still among them. */
  readonly args: readonly string[]
  readonly json: boolean
  readonly signal: AbortSignal
  readonly lifetime: Lifetime

  constructor({ flags, json }: Pick<CommandLine, 'flags' | 'json'>, args: readonly string[], lifetime: Lifetime) {
    super(installation, processPlaces(), flags, lifetime)
    this.args = args
    this.json = json
    this.signal = lifetime.signal
    this.lifetime = lifetime
    lifetime.mayHaveLeftovers = () => this.importer.files().length > 0
  }

  /** The same run, as if these flags had been given too. */
  withFlags(flags: Partial<CommandLine['flags']>): Cli {
    return new Cli({ flags: { ...this.flags, ...flags }, json: this.json }, this.args, this.lifetime)
  }

  print(text: string): void {
    this.lifetime.stdout.write(`${text}\n`)
  }

  say(text: string): void {
    this.lifetime.reporter.say(text)
  }

  reserveStdout(): { write(data: string | Uint8Array): unknown } {
    this.lifetime.reporter.reserveStdout()
    return this.lifetime.stdout
  }

  defer(cleanup: () => Promise<void>): () => void {
    return this.lifetime.defer(cleanup)
  }

  /** Under a subcommand, a plugin's `ctx.appExit` can fail the process but not finish it. */
  override create(composition: Composition, settings: Partial<HostSettings> = {}): Host {
    return super.create(composition, { exit: (code) => void (code !== 0 && this.lifetime.exit(code)), ...settings })
  }
}
