import assert from 'node:assert/strict'
import type { Context } from '@deepseek-ai/cordis'
import SandboxBashExecutor from '@dsh-keel/dsh-bash-sandbox'
import SandboxPolicyService from '@dsh-keel/dsh-sandbox-policy'
import { probeSandbox } from '@dsh-keel/dsh-sandbox-local/probes'
import type { ShellRequest, ShellResult } from '@dsh-keel/dsh-sandbox/shell'
import { mount, type PluginEntry } from '../mount.ts'
import type { ContractCase } from './case.ts'

export interface SandboxContractOptions {
  /** Plugins that provide `ctx.sandbox`. The suite adds the stock policy and shell. */
  readonly plugins: readonly PluginEntry[]
}

/** What the shell relies on in a sandbox back end. It runs real commands, on scratch files and servers of its own. */
export function sandboxContract({ plugins }: SandboxContractOptions): ContractCase[] {
  const given = (name: string, check: (ctx: Context) => Promise<void>): ContractCase => ({
    name,
    async run() {
      const app = await mount({
        plugins: (workspaceRoot) => [
          ...plugins,
          [SandboxPolicyService, { mode: 'workspace-write', workspaceRoot }],
          SandboxBashExecutor,
        ],
      })
      await check(app.ctx).finally(app.dispose)
    },
  })
  return [
    given('passes on the command, its input, its output and its exit code', async (ctx) => {
      const command = `printf '%s|' "a  b" '$HOME' "$(cat)"; echo err >&2; exit 7`
      const { stdout, stderr, exitCode } = await run(ctx, { command, stdin: '输入' })
      assert.deepEqual([stdout.text, stderr.text, exitCode], ['a  b|$HOME|输入|', 'err\n', 7])
    }),
    given('lets a refused write be told from a failing command', async (ctx) => {
      const sandboxPolicy = ctx.sandboxPolicy.resolve({ mode: 'read-only' })
      const refused = await run(ctx, { command: 'touch file', sandboxPolicy })
      assert.ok(refused.sandbox?.denied, `No denial signature matches ${JSON.stringify(refused.stderr.text)}.`)
      const { sandbox } = await run(ctx, { command: 'echo broken >&2; exit 1', sandboxPolicy })
      assert.ok(!sandbox?.denied && !sandbox?.runnerFailed, "A command's own failure was blamed on the sandbox.")
    }),
    given('confines writes, and enforces all that it declares', async (ctx) => {
      const { enforces } = await ctx.sandbox.describe(ctx.sandboxPolicy.resolve())
      assert.ok(enforces.includes('writes'), 'A back end must declare "writes".')
      const broken = (await probeSandbox(ctx.shell))
        .filter(({ guarantee, holds }) => !holds && enforces.includes(guarantee))
        .map(({ guarantee, failures }) => `"${guarantee}" is declared, but ${failures.join(', and ')}.`)
      assert.ok(broken.length === 0, broken.join('\n'))
    }),
  ]
}

function run({ shell }: Context, request: ShellRequest): Promise<ShellResult> {
  return shell.run(shell.resolve(request))
}
