// Finds out whether packages start, by booting a copy of the profile in another process and another home.
import { constants, cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { tailOf, type RowStatus } from '@dsh-keel/dsh-common'
import { bootTimeoutMs, type HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { createProfile, describeProblem, isError, openProfile, profileDir, type Problem } from '@dsh-keel/dsh-loader'
import { runProcess } from '@dsh-keel/dsh-subprocess/process'
import { packagesIn } from './fetch.ts'
import { manifestAfter, type PackageChange } from './profile.ts'

/** Twice the time that a boot is given, since that limit cannot stop a plugin that never yields. */
const BOOTS_PER_TRIAL = 2
/** For starting Node and for the doctor's other checks. */
const SPARE_MS = 20_000
const GRACE_MS = 1000
const MAX_REPORT_BYTES = 4 * 1024 * 1024
const MAX_OUTPUT_CHARS = 2000

/** Only what the profile does not have already. */
export interface Findings {
  /** Why it would not start. */
  readonly errors: string[]
  readonly warnings: string[]
  /** It had to be stopped. */
  readonly hangs?: boolean
}

export interface Trial extends Findings {
  /** The changes, each with a copy of its package for this profile alone. */
  readonly changes: PackageChange[]
}

/** @param stage An empty folder, which holds the copies afterwards. */
export async function tryProfile(
  cli: Cli,
  name: string,
  additions: readonly PackageChange[],
  stage: string,
): Promise<Trial> {
  const { home } = cli.places
  const trialHome = join(stage, 'home')
  const [realDir, trialDir] = [profileDir(home, name), profileDir(trialHome, name)]
  createProfile(trialHome, name)
  const profile = openProfile(existsSync(join(realDir, 'package.json')) ? home : trialHome, name)

  const placeOf = (packageName: string): string => {
    const path = join(trialDir, 'node_modules', packageName)
    mkdirSync(dirname(path), { recursive: true })
    return path
  }
  for (const other of packagesIn(join(realDir, 'node_modules'))) {
    if (!additions.some((change) => change.name === other))
      symlinkSync(join(realDir, 'node_modules', other), placeOf(other), 'junction')
  }
  const changes = additions.map(({ name: added, add }) => {
    const dir = placeOf(added)
    cpSync(add!.dir, dir, { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE })
    return { name: added, add: { ...add!, dir } }
  })

  // The patches stay where they are, since their rows may name files beside them.
  const patches = [realDir, home].map((dir) => join(dir, 'cordis.patch.yml')).filter((file) => existsSync(file))
  const flags = ['--profile', name, ...patches.flatMap((file) => ['--patch', file])]
  const examineWith = (made: readonly PackageChange[]): Promise<Examination> => {
    const { dependencies, dsh } = manifestAfter(profile, made)
    const bundles = dsh!.profile!.bundles!.map((bundle) => (bundle.startsWith('.') ? resolve(realDir, bundle) : bundle))
    writeFileSync(join(trialDir, 'package.json'), JSON.stringify({ dependencies, dsh: { profile: { bundles } } }))
    return examine(cli, flags, stage)
  }

  const after = await examineWith(changes)
  if (after.errors.length + after.warnings.length === 0) return { changes, errors: [], warnings: [] }
  if (after.hangs) return { ...after, changes }
  // Without the packages, rather than with their old versions, whose faults the new ones may share.
  const before = await examineWith(changes.map((change) => ({ name: change.name })))
  const newAmong = (messages: string[], known: string[]): string[] => messages.filter((text) => !known.includes(text))
  const errors = newAmong(after.errors, before.errors)
  // One failure can hide the report of another, or keep the packages from being tried at all.
  if (errors.length === 0) errors.push(...(after.stuck ? newAmong(after.stuck, before.stuck ?? []) : after.errors))
  return { changes, errors, warnings: newAmong(after.warnings, before.warnings) }
}

interface Examination extends Findings {
  /** Why each row that is not running is not. Absent if the boot did not get as far as the rows. */
  readonly stuck?: string[]
}

async function examine(cli: Cli, flags: string[], stage: string): Promise<Examination> {
  const [trialHome, cwd] = [join(stage, 'home'), join(stage, 'work')]
  mkdirSync(cwd, { recursive: true })
  const dsh = join(cli.installation.dist, '../bin/dsh.cjs')
  const timeoutMs = BOOTS_PER_TRIAL * bootTimeoutMs(cli.places) + SPARE_MS
  const deadline = AbortSignal.timeout(timeoutMs)
  const { stdout, stderr } = await runProcess({
    argv: [process.execPath, dsh, 'doctor', '--json', ...flags],
    cwd,
    env: { ...cli.places.env, DSH_HOME: trialHome },
    signal: AbortSignal.any([cli.signal, deadline]),
    graceMs: GRACE_MS,
    maxBytes: MAX_REPORT_BYTES,
  })
  cli.signal.throwIfAborted()
  const asUsersKnowIt = (text: string): string => text.replaceAll(trialHome, cli.places.home)
  const line = stdout.split('\n').findLast((text) => text.startsWith('{"ok":'))
  if (!line) {
    const what = deadline.aborted
      ? `dsh was still busy loading the plugins after ${Math.round(timeoutMs / 1000)} s, so one may be in an endless loop.`
      : 'dsh ended while it was loading the plugins.'
    const message = `${what} ${tailOf(stderr.trim(), MAX_OUTPUT_CHARS)}`
    return { errors: [asUsersKnowIt(message.trim())], warnings: [], hangs: deadline.aborted }
  }

  const report: { rows: RowStatus[]; problems: Problem[] } = JSON.parse(line)
  const flatten = (row: RowStatus): RowStatus[] => [row, ...(row.children ?? []).flatMap(flatten)]
  const rows = report.rows.flatMap(flatten).filter(({ error }) => error !== undefined)
  const partly = rows.filter(({ state }) => state === 'partial')
  const warnings = [
    ...report.problems.filter((problem) => !isError(problem)).map(describeProblem),
    ...partly.map(({ id, name, error }) => `Plugin "${id ?? name}" is partly working. ${error}`),
  ]
  const stuck = rows.filter((row) => !partly.includes(row)).map(({ error }) => asUsersKnowIt(error!))
  return {
    errors: report.problems.filter(isError).map(describeProblem).map(asUsersKnowIt),
    warnings: warnings.map(asUsersKnowIt),
    stuck: report.rows.length > 0 ? stuck : undefined,
  }
}
