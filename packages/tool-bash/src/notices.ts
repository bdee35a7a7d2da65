// What a result tells the model about the sandbox, after the command's own output.
import { denialForModel, type SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { withheldVariables } from '@dsh-keel/dsh-sandbox-policy/environment'
import { sandboxLayout } from '@dsh-keel/dsh-sandbox-policy/layout'
import type { ShellSandboxReport, ShellSpec } from '@dsh-keel/dsh-sandbox/shell'
import { joinLines } from './output.ts'

const MAX_REFUSALS = 10
/** The shell or the sandbox gives each command its own value of these. */
const REPLACED = /^(?:_|PWD|OLDPWD|SHLVL|TMPDIR|TMP|TEMP|\w+_proxy|GIT_SSH_\w+|GIT_EXEC_PATH)$/i
const COMPLAINT = /\b(?:not set|unset|missing|undefined|not defined|unbound|required|variable|KeyError)\b/i
/** How package managers say that a registry wants a login. Pip asks for one instead. */
const LOGIN_REFUSED = /\b(?:E401|ENEEDAUTH|401 Unauthorized|401 Client Error|ERR_PNPM_FETCH_401)\b|^User for \S+: /im
const PACKAGE_MANAGER = /\b(?:np[mx]|pnpm|yarn|bun|pip3?|uv|poetry|mvnw?|gradlew?|cargo|bundle|composer|dotnet)\b/

/** @param failure What the command printed, if it failed. */
export function sandboxNotices(
  report: ShellSandboxReport | undefined,
  spec: ShellSpec,
  failure?: string,
): string | undefined {
  const refusals = report?.refusals ?? []
  const moved = report?.published?.filter(({ port, hostPort }) => hostPort !== port) ?? []
  const notices = [
    ...refusals.slice(0, MAX_REFUSALS),
    ...(refusals.length > MAX_REFUSALS ? [`${refusals.length - MAX_REFUSALS} more connections were refused.`] : []),
    ...moved.map(({ port, hostPort }) => `The user reaches your server on port ${port} at localhost:${hostPort}.`),
    ...(report && failure !== undefined ? withheldNotice(spec.sandboxPolicy, spec.command, failure) : []),
    ...(report && failure !== undefined ? tokenNotice(spec, failure) : []),
  ]
  return joinLines(denialText(report, spec), ...notices.map((text) => `[sandbox: ${text}]`)) || undefined
}

function denialText(report: ShellSandboxReport | undefined, { sandboxPolicy }: ShellSpec): string | undefined {
  if (!report?.denial && !report?.denied) return undefined
  // An executor from a plugin may report a denial without naming the limit.
  const denial = report.denial ?? { limit: report.mode === 'read-only' ? 'read-only' : 'outside-workspace' }
  // The executor guesses the limit from the output, while the proxy knows what it refused.
  if (denial.limit === 'network' && report.refusals?.length) return undefined
  return denialForModel(denial, sandboxPolicy, 'command')
}

function tokenNotice({ sandboxPolicy: policy, command }: ShellSpec, output: string): string[] {
  if (policy.mode === 'danger-full-access' || !PACKAGE_MANAGER.test(command) || !LOGIN_REFUSED.test(output)) return []
  const files = [...sandboxLayout(policy).substitutes.keys()].filter(
    (path) => !/\/\.env[^/]*$|git\/?config$/.test(path),
  )
  if (files.length === 0) return []
  return [
    `Commands see ${files.join(', ')} without tokens, so the user's login was not sent. The user can list the file under readablePaths in the sandbox-policy row, which shows its tokens to every command`,
  ]
}

function withheldNotice(policy: SandboxPolicy, command: string, output: string): string[] {
  const wordsOf = (text: string): Set<string> => new Set(text.match(/\w+/g))
  const expanded = new Set(command.match(/(?<=\$\{?)\w+/g))
  const printed = wordsOf(output)
  const complainedOf = wordsOf(
    output
      .split('\n')
      .filter((line) => COMPLAINT.test(line))
      .join('\n'),
  )
  // A name such as DEBUG is also an ordinary word, so it counts only in a line that misses something.
  const isNamed = (name: string): boolean =>
    expanded.has(name) || (name.includes('_') ? printed : complainedOf).has(name)
  const names = withheldVariables(policy).filter((name) => isNamed(name) && !REPLACED.test(name))
  if (names.length === 0) return []
  return [
    `The user's environment has ${names.join(', ')}, which commands do not get. If the task needs it, retry this command with pass_env ${JSON.stringify(names)} and a justification, and approval will be asked`,
  ]
}
