import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { Context } from '@deepseek-ai/cordis'
import SandboxBashExecutor, { type BashSandboxConfig } from '@dsh-keel/dsh-bash-sandbox'
import LocalSandboxProvider, { type LocalSandboxConfig } from '@dsh-keel/dsh-sandbox-local'
import SandboxPolicyService, { type SandboxPolicyConfig } from '@dsh-keel/dsh-sandbox-policy'
import type { ShellRequest, ShellResult } from '@dsh-keel/dsh-sandbox/shell'
import { onTestFinished, vi } from 'vitest'

type Backend = 'bubblewrap' | 'landlock'

/** Whether a back end works here. One that does not is skipped, except in CI, where its tests then fail. */
export async function available(backend: Backend): Promise<boolean> {
  const ctx = new Context()
  const fiber = await ctx.plugin(LocalSandboxProvider, { backend })
  try {
    await ctx.sandbox.describe({ mode: 'read-only', workspaceRoot: '/' })
    return true
  } catch (error) {
    console.warn(`The ${backend} tests cannot run: ${error}`)
    return process.env.CI === 'true'
  } finally {
    await fiber.dispose()
  }
}

/** A scratch folder with a home and a workspace. The home is this process's until the test ends. */
export function scratch(workspaceName = 'work') {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'keel-sandbox-')))
  const [home, workspace] = [join(root, 'home'), join(root, workspaceName)]
  mkdirSync(workspace, { recursive: true })
  const write = (name: string, text: string): string => {
    const path = join(root, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, text)
    return path
  }
  write('home/.gitconfig', '[user]\nname = Test\nemail = test@example.com\n[protocol "file"]\nallow = always\n')
  vi.stubEnv('HOME', home)
  vi.stubEnv('DSH_HOME', join(home, '.dsh'))
  onTestFinished(() => {
    vi.unstubAllEnvs()
    rmSync(root, { recursive: true, force: true })
  })
  /** Runs set-up commands, unconfined. */
  const host = (command: string, cwd = workspace): string =>
    execFileSync('bash', ['-ec', command], { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] })
  return { root, home, workspace, write, host }
}

/** Landlock as on a machine without Perl. */
export const WITHOUT_LAUNCHER: Partial<LocalSandboxConfig> = {
  backend: 'landlock',
  launcher: false,
  acceptLimits: ['protected-paths', 'network', 'unix-sockets'],
}

export interface ShellOptions {
  sandbox?: Partial<LocalSandboxConfig>
  policy?: Partial<SandboxPolicyConfig>
  bash?: Partial<BashSandboxConfig>
}

/** The three rows on a bare context. */
export async function mountShell(workspaceRoot: string, options: ShellOptions = {}) {
  const ctx = new Context()
  const fibers = [
    await ctx.plugin(LocalSandboxProvider, { acceptLimits: ['protected-paths'], ...options.sandbox }),
    await ctx.plugin(SandboxPolicyService, { workspaceRoot, ...options.policy }),
    await ctx.plugin(SandboxBashExecutor, options.bash ?? {}),
  ]
  const unload = async (): Promise<void> => {
    for (const fiber of fibers.splice(0).reverse()) await fiber.dispose()
  }
  onTestFinished(unload)
  const run = (command: string, request: Partial<ShellRequest> = {}): Promise<ShellResult> =>
    ctx.shell.run(ctx.shell.resolve({ command, ...request }))
  return { ctx, run, unload }
}

/** A `sleep` that no other test runs, and a count of the processes that are running it. */
export function uniqueSleep(): { command: string; count: () => number } {
  const seconds = `90.${String(Math.random()).slice(2)}`
  const runsIt = (pid: string): boolean => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8') === `sleep\0${seconds}\0`
    } catch {
      return false
    }
  }
  return { command: `sleep ${seconds}`, count: () => readdirSync('/proc').filter(runsIt).length }
}
