import type { BootRequest, CommandContext, HostFlags } from '@dsh-keel/dsh-command-line'
import { usageError, type Places } from '@dsh-keel/dsh-common'
import {
  BootError,
  compose,
  Importer,
  isError,
  isFrontEnd,
  makeRows,
  shortenPaths,
  type Composition,
  type Installation,
  type Problem,
  type Row,
} from '@dsh-keel/dsh-loader'
import { trustedLayers } from '@dsh-keel/dsh-project'
import { withDatabase } from './database.ts'
import { Host, type HostOwner, type HostSettings } from './host.ts'
import { applyOverrides, overridesOf, permissionOf } from './overrides.ts'

export interface BootOptions extends Omit<BootRequest, 'only'> {
  /** Keep only these rows: ids, or a test. */
  readonly only?: readonly string[] | ((row: Row) => boolean)
  /** Rows to append that are already made, such as those of inline plugins. */
  readonly madeRows?: readonly Row[]
}

/** What a subcommand gets if it works on the tree itself, as `dsh doctor` and `dsh plugin` do. */
export type HostCommandContext = HostBuilder & Omit<CommandContext, 'boot'>

/** Turns a profile, patches and flags into rows, and rows into running hosts. */
export class HostBuilder {
  readonly installation: Installation
  readonly places: Places
  readonly flags: HostFlags
  readonly owner: HostOwner
  readonly importer: Importer
  #layersAtStart: ReturnType<typeof trustedLayers> | undefined

  constructor(installation: Installation, places: Places, flags: HostFlags, owner: HostOwner) {
    this.installation = installation
    this.places = places
    this.flags = flags
    this.owner = owner
    this.importer = new Importer(installation, places.home, places.userHome)
  }

  /**
   * The rows that the profile or flat wiring, the patches and the flags describe. Nothing is imported or printed.
   * @param extraRows Adds rows before the flags apply.
   */
  async compose(defaultProfile = 'headless', extraRows?: (rows: readonly Row[]) => Row[]): Promise<Composition> {
    const { installation, places } = this
    const { profile, config, patches, safe, dumpDefaultConfig: bundlesOnly } = this.flags
    if (profile && config) {
      throw usageError('--profile and --config each name a whole tree. Use one, and --patch to change it.')
    }
    const base = config ? { config } : { profile: profile ?? defaultProfile }
    const { home, cwd } = places
    const project = config ? undefined : await this.#projectLayers()
    const composition = await compose({ home, cwd, installation, base, project, patches, safe, bundlesOnly }).catch(
      (error) => {
        if (error instanceof BootError) this.check(error.problems)
        throw error
      },
    )
    if (bundlesOnly || composition.problems.some(isError)) return composition
    const rows = [...withDatabase(composition.rows, places), ...(extraRows?.(composition.rows) ?? [])]
    return { ...composition, rows: this.applyFlags(rows) }
  }

  /** `--trust-project` covers the files that were there at the start, and not one that appears under `--watch`. */
  async #projectLayers(): ReturnType<typeof trustedLayers> {
    const { trustProject: trust, safe } = this.flags
    if (!trust) return trustedLayers(this.places, { safe })
    return (this.#layersAtStart ??= trustedLayers(this.places, { trust, safe }))
  }

  /** Sets the config that the flags and their variables ask for, and returns the rows with any that this added. */
  applyFlags(rows: readonly Row[]): Row[] {
    return applyOverrides(this, rows, overridesOf(this, rows))
  }

  /** Rows from entries as a `cordis.yml` holds them. `label` stands for their file in messages. */
  makeRows(entries: readonly object[], label: string): Row[] {
    return makeRows(entries, label, { cwd: this.places.cwd, installation: this.installation })
  }

  /**
   * Boots the user's tree without its front end.
   * @throws BootError
   */
  async boot({ only, rows: extra = [], madeRows = [], overrides = {}, cwd }: BootOptions = {}): Promise<Host> {
    const composition = await this.compose()
    const isChosen = typeof only === 'function' ? only : (row: Row) => !only || only.includes(row.id ?? '')
    const keep = (rows: readonly Row[]): Row[] =>
      rows.flatMap((row) =>
        row.children ? [{ ...row, children: keep(row.children) }] : !isFrontEnd(row) && isChosen(row) ? [row] : [],
      )
    const rows = applyOverrides(
      this,
      [...keep(composition.rows), ...this.makeRows(extra, 'command line'), ...madeRows],
      Object.entries(overrides).map(([id, config]) => ({
        source: 'the command',
        id,
        config,
        ifAbsent: 'ignore',
        replacesLists: true,
      })),
    )
    const host = this.create({ ...composition, rows }, cwd ? { places: { ...this.places, cwd } } : {})
    await this.start(host)
    host.announce()
    return host
  }

  /** A host that has not started. Unless `exit` is given, a plugin's `ctx.appExit` closes it. */
  create(composition: Composition, settings: Partial<HostSettings> = {}): Host {
    const host: Host = new Host(composition, {
      owner: this.owner,
      places: this.places,
      importer: this.importer,
      args: [],
      permission: permissionOf(this),
      exit: () => void host.close(),
      warn: (problem) => this.check([{ ...problem, severity: 'warning' }]),
      ...settings,
    })
    return host
  }

  /**
   * Starts a host's rows. If one does not start, the host is closed. The exception is a row that the user added and
   * that does not confine the agent, under a front end that shows such failures itself.
   */
  async start(host: Host): Promise<void> {
    const { tree } = host
    const despiteFailures = tree.entries.some(({ row }) => row.role.showsFailures && !row.disabled)
    const isNeeded = ({ row, state }: (typeof tree.entries)[number]): boolean =>
      row.layer.kind === 'stock' || Boolean(row.role.policy || row.role.frontEnd) || state === 'loading'
    try {
      this.check(tree.composition.problems)
      const problems = await host.load((signal) => tree.start(signal, { despiteFailures }))
      const canGoOn = despiteFailures && tree.problems(tree.entries.filter(isNeeded)).length === 0
      this.check(canGoOn ? problems.map((problem) => ({ ...problem, severity: 'warning' })) : problems)
    } catch (error) {
      await host.close()
      throw error
    }
  }

  /** Reports the warnings. @throws BootError with the errors. */
  check(found: readonly Problem[]): void {
    const problems = found.map((problem) => shortenPaths(problem, this.places.cwd))
    for (const problem of problems) if (!isError(problem)) this.owner.reporter.problem(problem)
    if (problems.some(isError)) throw new BootError(problems.filter(isError))
  }
}
