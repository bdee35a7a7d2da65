import { printable } from '@dsh-keel/dsh-common'
import { allowsNetwork, SANDBOX_GUARANTEES } from '@dsh-keel/dsh-sandbox'
import { probeSandbox } from '@dsh-keel/dsh-sandbox-local/probes'
import type { Cli } from '../../cli.ts'
import { bootSandbox } from './services.ts'

/** `dsh sandbox check` */
export async function checkSandbox(cli: Cli): Promise<number> {
  const { sandbox, shell, policy } = await bootSandbox(cli)
  const { name, enforces, skipped = [], unaccepted = [] } = await sandbox.describe(policy)
  const limits = (await probeSandbox(shell)).map((result) => ({
    ...result,
    declared: enforces.includes(result.guarantee),
  }))
  const ok = limits.every(({ declared, holds }) => holds || !declared)
  const { mode, workspaceRoot } = policy
  const network = allowsNetwork(policy) ? 'on' : 'off'

  if (cli.json) {
    cli.print(JSON.stringify({ ok, backend: name, skipped, unaccepted, mode, network, workspaceRoot, limits }))
  } else {
    const lines = [
      `Back end: ${name}`,
      ...skipped.map((reason) => `Not used: ${reason}`),
      `Policy:   ${mode}, network ${network}, in ${workspaceRoot}`,
      '',
      mode === 'danger-full-access' || network === 'on'
        ? 'Your policy lifts some of these. When they are on:'
        : 'Limits:',
      ...limits.flatMap(({ guarantee, declared, holds, failures }) => [
        `  ${(holds ? 'holds' : declared ? 'BROKEN' : 'not enforced').padEnd(14)}${SANDBOX_GUARANTEES[guarantee]}`,
        ...(declared ? failures.map((failure) => `${' '.repeat(18)}${failure}`) : []),
      ]),
      ...unaccepted.map((limit) => `No command runs in this workspace until you accept: --accept-limit ${limit}`),
    ]
    cli.print(printable(lines.join('\n')))
  }
  return ok ? 0 : 1
}
