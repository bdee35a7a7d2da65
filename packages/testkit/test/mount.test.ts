import { existsSync } from 'node:fs'
import { expect, it } from 'vitest'
import { mount } from '../src/index.ts'

it('gives a workspace, collects warnings, and cleans up', async () => {
  let unloaded = false
  const plugin = (ctx) => (ctx.logger.warn('careful, %s', 'now'), () => void (unloaded = true))
  const app = await mount({ files: { 'a/b.txt': 'text' }, plugins: [plugin] })
  expect([await app.read('a/b.txt'), app.warnings]).toEqual(['text', ['careful, now']])
  expect((await app.run('go')).reason.error.code).toBe('SCRIPT_EXHAUSTED')
  await app.dispose()
  expect([unloaded, existsSync(app.cwd)]).toEqual([true, false])
})

it('fails for a plugin that throws or waits for a service', async () => {
  await expect(mount({ plugins: [() => Promise.reject(new Error('boom'))] })).rejects.toThrow('boom')
  await expect(mount({ plugins: [{ name: 'typo', inject: ['tols'], apply() {} }] })).rejects.toThrow(
    'Plugin "typo" waits for the service "tols". Did you mean "tools"?',
  )
})
