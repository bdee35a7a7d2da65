// The words of every question about a grant. Front ends draw them as they are.
import type { Grant, GrantKind } from '@dsh-keel/dsh-sandbox'

interface Wording {
  /** Completes "Allow …?" and "The user did not allow …". */
  action(values: string): string
  /** The flag that allows one value in a run without a person. */
  flag?(value: string): string
}

const WORDING: Record<GrantKind, Wording> = {
  host: { action: (hosts) => `connections to ${hosts}`, flag: (host) => `--allow-host ${host}` },
  registry: {
    action: (hosts) => `this project's package registries (${hosts})`,
    flag: (host) => `--allow-host ${host}`,
  },
  port: {
    action: (ports) => `connections to port ${ports} of this computer`,
    flag: (port) => `--allow-host localhost:${port}`,
  },
  remote: {
    action: (urls) => `git to fetch from and push to ${urls} with your credentials`,
    flag: (url) => `--allow-remote ${url}`,
  },
  folder: { action: (folders) => `changes in ${folders}`, flag: (folder) => `--add-dir ${folder}` },
  variable: { action: (names) => `commands to read ${names} from your environment` },
  limit: {
    action: (names) => `commands to run without these limits: ${names}`,
    flag: (name) => `--accept-limit ${name}`,
  },
  command: { action: (prefixes) => `commands that start with ${prefixes}` },
  tool: { action: (names) => `every call of ${names}` },
}

/** What the grants allow, as a phrase that follows "Allow". */
export function describeGrants(grants: readonly Grant[]): string {
  const kinds = [...new Set(grants.map(({ kind }) => kind))]
  const valuesOf = (kind: GrantKind): string[] => grants.flatMap((grant) => (grant.kind === kind ? grant.value : []))
  return kinds.map((kind) => WORDING[kind].action(valuesOf(kind).join(', '))).join(', and ')
}

/** How the user can allow the grants in a run where nobody answers. */
export function remedyFor(grants: readonly Grant[]): string {
  const flags = grants.flatMap(({ kind, value }) => WORDING[kind].flag?.(value) ?? [])
  const variables = grants.flatMap(({ kind, value }) => (kind === 'variable' ? value : []))
  const ways = [
    flags.length > 0 && `run with ${flags.join(' ')}`,
    variables.length > 0 && `add ${variables.join(', ')} to allowEnv in the sandbox-policy row`,
  ].filter(Boolean)
  return ways.length > 0 ? `The user can ${ways.join(', and ')}.` : ''
}
