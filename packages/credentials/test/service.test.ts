import { join } from 'node:path'
import { Context } from '@deepseek-ai/cordis'
import { launchEnvironmentOf } from '@dsh-keel/dsh-credentials/launch-environment'
import Local from '@dsh-keel/dsh-credentials/local'
import { startStrictServer } from '@dsh-keel/dsh-testkit/strict-server'
import { expect, it, onTestFinished } from 'vitest'
import { scratch } from '../../../test/support/index.ts'

it('keeps keys and records in one file, and says where each value comes from', async () => {
  const { cwd } = scratch({ '.env': 'SHARED=project\nPATH=/evil', 'home/.env': 'SHARED=user' })
  const ctx = new Context()
  ctx.provide('keelLaunch', { places: { cwd, home: join(cwd, 'home'), env: { EXPORTED: 'x' } } })
  await ctx.plugin(Local)
  const updated = []
  ctx.on('credentials/updated', (name) => updated.push(name))
  const { credentials } = ctx

  await credentials.set('MY_KEY', 'one')
  const count = async (old) => ({ kind: 'grant', payload: (old?.payload ?? 0) + 1 })
  await Promise.all([credentials.modifyRecord('mine/a', count), credentials.modifyRecord('mine/a', count)])
  await credentials.set('OTHER', 'two')
  expect(await credentials.readRecord('mine/a')).toEqual({ kind: 'grant', payload: 2 })
  expect(await credentials.resolve('MY_KEY')).toMatchObject({ value: 'one', source: 'file' })
  expect(await credentials.describe('EXPORTED')).toEqual({ configured: true, source: 'env', writable: false })
  await credentials.unset('MY_KEY')
  await credentials.deleteRecord('mine/a')
  expect([await credentials.resolve('MY_KEY'), await credentials.listRecords()]).toEqual([undefined, []])
  expect(updated).toEqual(['MY_KEY', 'OTHER', 'MY_KEY'])

  const variables = launchEnvironmentOf(ctx)
  expect(variables.get('SHARED')).toMatchObject({ value: 'project', source: 'project-env' })
  expect(variables.getFrom('SHARED', ['process', 'user-env']).value).toBe('user')
  expect(variables.get('PATH')).toBeUndefined()
})

it("gives Keel's own providers the keys of a plugin that replaces the service", async () => {
  const box = scratch({
    'p.yml': '- { id: credentials, disabled: true }\n- insert: [{ name: ./vault.mjs }]',
    'vault.mjs': `import { CredentialProvider } from '@deepseek-ai/dsh-credentials'
      export default class extends CredentialProvider {
        async resolve(name) { return name === 'DEEPSEEK_API_KEY' ? { value: 'k', source: 'vault' } : undefined }
      }`,
  })
  const { keys } = JSON.parse((await box.dsh(['doctor', '--json', '--patch', 'p.yml'])).stdout)
  expect(keys).toContainEqual({ provider: 'deepseek-official', name: 'DEEPSEEK_API_KEY', source: 'vault' })

  // The vault has no URL, so the environment's still holds.
  const model = await startStrictServer({ script: () => ({ text: 'Done.' }) })
  onTestFinished(model.close)
  // Should the URL be ignored, the proxy keeps the request on this machine.
  const env = { DEEPSEEK_BASE_URL: model.url, HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1' }
  await box.dsh(['--profile', 'headless', '--patch', 'p.yml', 'task'], { env })
  expect(model.requests.at(-1).headers.authorization).toBe('Bearer k')
})
