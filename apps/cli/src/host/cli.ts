import type { BootRequest, CommandContext, HostFlags } from '@dsh-keel/dsh-command-line'
import { processPlaces, usageError, type Places } from '@dsh-keel/dsh-common'
import { resolveDshHome } from '@dsh-keel/dsh-common/home-paths'
import {
  BootError,
  canonicalName,
  compose,
  Importer,
  makeRows,
  type Composition,
  type Problem,
  type Row,
} from '@dsh-keel/dsh-loader'
import type { CommandLine } from '../args.ts'
import { installation } from '../installation.ts'
import { applyOverrides, overridesOf, permissionOf } from '../overrides.ts'
import { App, type AppOptions } from './app.ts'
import type { Lifetime } from './lifetime.ts'
import type { Output } from './output.ts'

const FRONT_ENDS = ['@dsh-keel/dsh-headless', '@dsh-keel/dsh-terminal', '@dsh-keel/dsh-web']

export function isFrontEnd(row: Row): boolean {
  return FRONT_ENDS.includes(canonicalName(row.name))
}

/** How a subcommand wants the user's tree changed. The front end is always left out. */
export interface BootOptions extends Omit<BootRequest, 'only'> {
  /** Keep only these rows: ids, or a test. */
  readonly only?: readonly string[] | ((row: Row) => boolean)
}

/** One run of `dsh`, as a subcommand sees it. */
export class Cli implements CommandContext {
  /** The arguments that `dsh` did not take, without the subcommand's name. `--json` is still among them. */
  readonly args: readonly string[]
  readonly flags: HostFlags
  readonly places: Places = processPlaces()
  /** With `--json`, only what goes through `print` reaches stdout. */
  readonly json: boolean
  readonly home: string = resolveDshHome()
  readonly importer: Importer = new Importer(installation, this.home)
  readonly lifetime: Lifetime
  readonly output: Output

  constructor({ flags, json }: CommandLine, args: readonly string[], lifetime: Lifetime) {
    this.args = args
    this.flags = flags
    this.json = json
    this.lifetime = lifetime
    this.output = lifetime.output
    lifetime.mayHaveLeftovers = () => this.importer.files().length > 0
  }

  /** Aborts when the process begins to shut down. */
  get signal(): AbortSignal {
    return this.lifetime.signal
  }

  /** Writes a line to the real stdout, as it is. */
  print(text: string): void {
    this.output.stdout.write(`${text}\n`)
  }

  /** Writes `dsh: text` to stderr, with control codes spelt out. */
  say(text: string): void {
    this.output.say(text)
  }

  reserveStdout(): { write(text: string): unknown } {
    this.output.reserveStdout()
    return this.output.stdout
  }

  defer(cleanup: () => Promise<void>): () => void {
    return this.lifetime.defer(cleanup)
  }

  /**
   * The rows that `--profile` or `--config`, the patches and the flags describe. Nothing is imported or printed.
   * @param extraRows Adds rows before the flags apply.
   */
  async compose(defaultProfile = 'headless', extraRows?: (rows: readonly Row[]) => Row[]): Promise<Composition> {
    const { flags } = this
    if (flags.profile && flags.config) {
      throw usageError('--profile and --config each name a whole tree. Use one, and --patch to change it.')
    }
    const bundlesOnly = flags.dumpDefaultConfig
    const base = flags.config ? { config: flags.config } : { profile: flags.profile ?? defaultProfile }
    const composition = await compose({
      home: this.home,
      installation,
      base,
      patches: flags.patches,
      safe: flags.safe,
      bundlesOnly,
    })
    if (bundlesOnly || composition.problems.some(isError)) return composition
    const rows = [...composition.rows, ...(extraRows?.(composition.rows) ?? [])]
    return { ...composition, rows: applyOverrides(rows, overridesOf(flags, rows)) }
  }

  /**
   * Boots the user's tree without its front end. It is unloaded at exit, or earlier by `app.close()`.
   * @throws BootError, which `dsh` reports if the subcommand lets it through.
   */
  async boot({ only, rows: extra = [], overrides = {} }: BootOptions = {}): Promise<App> {
    const composition = await this.compose()
    const isChosen = typeof only === 'function' ? only : (row: Row) => !only || only.includes(row.id ?? '')
    const keep = (rows: readonly Row[]): Row[] =>
      rows.flatMap((row) =>
        row.children ? [{ ...row, children: keep(row.children) }] : !isFrontEnd(row) && isChosen(row) ? [row] : [],
      )
    const rows = applyOverrides(
      [...keep(composition.rows), ...makeRows(extra, 'command line')],
      Object.entries(overrides).map(([id, config]) => ({ source: 'the command', id, config, ifAbsent: 'ignore' })),
    )
    const app = this.createApp({ ...composition, rows })
    await this.start(app)
    app.announce()
    return app
  }

  /** An app that has not started. Unless `exit` is given, its plugins can fail the process but not finish it. */
  createApp(composition: Composition, options: Partial<AppOptions> = {}): App {
    return new App(composition, {
      lifetime: this.lifetime,
      importer: this.importer,
      args: [],
      exit: (code) => void (code !== 0 && this.lifetime.exit(code)),
      warn: (problem) => this.output.problem(problem),
      ...options,
      permission: options.permission ?? permissionOf(this.flags),
    })
  }

  /** Prints the warnings. @throws BootError with the errors. */
  check(problems: readonly Problem[]): void {
    for (const problem of problems) if (!isError(problem)) this.output.problem(problem)
    if (problems.some(isError)) throw new BootError(problems.filter(isError))
  }

  /** Starts an app's rows. If one does not start, the app is unloaded. */
  async start(app: App): Promise<void> {
    try {
      this.check(app.tree.composition.problems)
      this.check(await app.load((signal) => app.tree.start(signal)))
    } catch (error) {
      await app.close()
      throw error
    }
  }
}

export function isError(problem: Problem): boolean {
  return problem.severity === 'error'
}
