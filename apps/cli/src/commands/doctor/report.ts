import { align } from '@dsh-keel/dsh-command-line'
import { count, type RowStatus } from '@dsh-keel/dsh-common'
import { describeProblem, type Problem } from '@dsh-keel/dsh-loader'
import type { Finding } from '@dsh-keel/dsh-project/report'
import { SANDBOX_GUARANTEES, type SandboxGuarantee } from '@dsh-keel/dsh-sandbox'

export interface KeyStatus {
  readonly provider: string
  /** The variable's name, never its value. */
  readonly name: string
  /** `environment`, the file that holds it, or `null` if it is not set. */
  readonly source: string | null
}

export interface SandboxStatus {
  readonly mode: string
  readonly backend: string | null
  readonly enforced: readonly SandboxGuarantee[]
  readonly notEnforced: readonly SandboxGuarantee[]
}

/** What `--json` prints. */
export interface Report {
  /** Whether the tree boots. */
  readonly ok: boolean
  readonly version: string
  readonly node: string
  readonly home: string
  readonly profile?: string
  readonly config?: string
  readonly rows: readonly RowStatus[]
  readonly project?: readonly Finding[]
  readonly model?: { readonly provider: string; readonly model: string }
  readonly keys?: readonly KeyStatus[]
  readonly sandbox?: SandboxStatus
  readonly problems: readonly Problem[]
}

export function renderReport(report: Report, suggestsSafe: boolean): string {
  const { model, keys = [], sandbox, problems } = report
  const tree = report.config ? `wiring ${report.config}` : `profile ${report.profile}`
  const errors = problems.filter(({ severity }) => severity === 'error').length
  const safe = suggestsSafe ? ' --safe starts without the third-party plugins of the profile and the home.' : ''
  return [
    `Keel ${report.version} on Node ${report.node}, ${tree}, home ${report.home}`,
    section('Rows', align(rowCells(report.rows, ''))),
    section('Partly working', partlyWorking(report.rows)),
    section('Project', align((report.project ?? []).map(({ state, path, note }) => [state, path, note]))),
    section('Model', model ? [`${model.provider}/${model.model}`] : []),
    section('Keys', align(keys.map(({ provider, name, source }) => [provider, name, source ?? 'not set']))),
    section('Sandbox', sandbox ? sandboxLines(sandbox) : []),
    section(
      'Problems',
      problems.map((problem) => `${problem.severity}: ${describeProblem(problem)}`),
    ),
    report.ok ? 'The tree boots.' : `The tree cannot boot: ${count(errors, 'error')}.${safe}`,
  ]
    .filter(Boolean)
    .join('\n\n')
}

function rowCells(rows: readonly RowStatus[], indent: string): string[][] {
  return rows.flatMap(({ state, id, name, source, waitingFor, children = [] }) => [
    [
      state === 'partial' ? 'partly working' : state,
      indent + (id ?? '-'),
      name,
      waitingFor ? `${source}  waits for ${waitingFor.join(', ')}` : source,
    ],
    ...rowCells(children, `${indent}  `),
  ])
}

function partlyWorking(rows: readonly RowStatus[]): string[] {
  return rows.flatMap(({ state, id, name, error = '', children = [] }) => [
    ...(state === 'partial' ? error.split('\n').map((reason) => `${id ?? name}: ${reason}`) : []),
    ...partlyWorking(children),
  ])
}

function sandboxLines({ mode, backend, notEnforced }: SandboxStatus): string[] {
  if (!backend) return [`${mode}: ${mode === 'danger-full-access' ? 'commands run unconfined' : 'no back end works'}`]
  return [
    `${mode}, through ${backend}. \`dsh sandbox check\` tests it.`,
    ...notEnforced.map((limit) => `not enforced: ${SANDBOX_GUARANTEES[limit]}`),
  ]
}

function section(title: string, lines: readonly string[]): string {
  return lines.length ? [title, ...lines].join('\n  ') : ''
}
