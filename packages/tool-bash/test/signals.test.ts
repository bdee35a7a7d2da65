import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'
import { expectGone, sleeper } from './sleeper.ts'

/** Starts `dsh` with a job and a foreground command, and signals it once all their children run. */
async function interrupt(signal: NodeJS.Signals): Promise<{ code: number | null; log: string }> {
  const [job, foreground] = [sleeper(), sleeper()]
  const calls = [
    { command: job.command, description: 'Sleep', run_in_background: true },
    { command: foreground.command, description: 'Sleep' },
  ]
  const box = scratch({
    'model.mjs': `
      import { callTool, ScriptedModel } from '@dsh-keel/dsh-testkit'
      export const inject = ['llm']
      const script = ${JSON.stringify(calls)}.map((args) => callTool('bash', args))
      export const apply = (ctx) => void ctx.llm.registerAdapter(['mock'], new ScriptedModel(script))`,
    'patch.yml': '- insert: [{ id: model, name: ./model.mjs }]',
  })
  const dsh = box.start(['--profile', 'headless', '--patch', 'patch.yml', '--model', 'mock/m', 'sleep'])
  await Promise.all([job.running(), foreground.running()])
  dsh.child.kill(signal)
  const { code } = await dsh.done
  await Promise.all([expectGone(job.marker), expectGone(foreground.marker)])

  const logs = readdirSync(box.dshHome, { recursive: true, encoding: 'utf8' })
  return {
    code,
    log: box.read(
      join(
        box.dshHome,
        logs.find((path) => path.endsWith('session.v3.jsonl'))!,
      ),
    ),
  }
}

it.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
] as const)('%s ends every child, closes the turn and exits %i', async (signal, expected) => {
  const { code, log } = await interrupt(signal)
  expect(code).toBe(expected)
  expect(log).toMatch(/"code":"ABORTED".*"type":"turn\/end".*"kind":"aborted"/s)
})

it('confined children die even when dsh is killed outright', async () => {
  expect((await interrupt('SIGKILL')).code).toBeNull()
})
