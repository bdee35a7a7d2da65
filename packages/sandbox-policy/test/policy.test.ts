import { chmodSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { Context } from '@deepseek-ai/cordis'
import SandboxPolicyService, { setSandboxMode } from '@dsh-keel/dsh-sandbox-policy'
import { tempDirOf } from '@dsh-keel/dsh-sandbox-policy/layout'
import SessionStore from '@dsh-keel/dsh-session'
import { expect, it, onTestFinished, vi } from 'vitest'
import { scratch } from '../../../test/support/index.ts'

async function mount(config: object): Promise<Context> {
  const ctx = new Context()
  await ctx.plugin(SessionStore)
  await ctx.plugin(SandboxPolicyService, config)
  return ctx
}

it('confines to the current folder, with no network, when a patch has replaced its config', async () => {
  const { sandboxPolicy } = await mount({ allowEnv: ['X'] })
  expect(sandboxPolicy.resolve()).toMatchObject({
    mode: 'workspace-write',
    workspaceRoot: process.cwd(),
    network: 'off',
  })
})

it('prefers an explicit mode, then the log, then the config', async () => {
  const { sandboxPolicy, sessions } = await mount({ mode: 'read-only', workspaceRoot: '/configured' })
  const session = sessions.create('s', { meta: { cwd: '/own' } })
  expect(session.events).toMatchObject([{ type: 'sandbox/mode', data: { mode: 'read-only' } }])
  setSandboxMode(session, 'danger-full-access')
  expect(sandboxPolicy.resolve({ session })).toMatchObject({
    mode: 'danger-full-access',
    workspaceRoot: '/own',
    sessionId: 's',
  })
  expect(sandboxPolicy.resolve({ session, mode: 'workspace-write' }).mode).toBe('workspace-write')
  expect(sandboxPolicy.resolve({ session: sessions.fork(session) }).mode).toBe('danger-full-access')
  expect(sandboxPolicy.resolve()).toMatchObject({ mode: 'read-only', workspaceRoot: '/configured' })
  expect(() => setSandboxMode(session, 'all' as never)).toThrow(/not a sandbox mode/)
})

it("protects relative paths in the session's own folder when it is resumed from another", async () => {
  const config = { workspaceRoot: '/elsewhere', hiddenPaths: ['private'], readOnlyPaths: ['infra'] }
  const { sandboxPolicy, sessions } = await mount(config)
  const policy = sandboxPolicy.resolve({ session: sessions.create('s', { meta: { cwd: '/own' } }) })
  expect(policy.hiddenPaths?.slice(-2)).toEqual(['/elsewhere/private', '/own/private'])
  expect(policy.readOnlyPaths).toEqual(['/elsewhere/infra', '/own/infra'])
})

it.each([
  [{ addDirs: ['/no/such/folder'] }, /--add-dir takes a folder that exists/],
  [{ mdoe: 'read-only' }, /Did you mean "mode"/],
  [{ mode: 'readonly' }, /read-only/],
  [{ network: 'yes' }, /network/],
  [{ hiddenPaths: '~/x' }, /hiddenPaths/],
  [{ hiddenPaths: ['*.pem'] }, /not patterns/],
  [{ readablePaths: ['~/.shh'] }, /Did you mean "~\/.ssh"/],
])('stops the load on %j', async (config, message) => {
  await expect(mount(config)).rejects.toThrow(message)
})

it('notices that the folder of all temp folders was opened up between two commands', async () => {
  vi.stubEnv('TMPDIR', scratch().env.TMPDIR)
  onTestFinished(() => void vi.unstubAllEnvs())
  const policy = (await mount({})).sandboxPolicy.resolve()
  const root = dirname(tempDirOf(policy))
  chmodSync(root, 0o755)
  tempDirOf(policy)
  expect(statSync(root).mode & 0o777).toBe(0o700)
  chmodSync(root, 0o777)
  expect(() => tempDirOf(policy)).toThrow('not a private folder')
})
