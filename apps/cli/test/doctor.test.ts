import { expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'

it('reports a healthy tree without starting its front end or showing a key', async () => {
  const { code, stdout, stderr } = await scratch().dsh(['doctor', '--profile', 'web'], {
    env: { DEEPSEEK_API_KEY: 'sk-secret' },
  })
  expect([code, stderr]).toEqual([0, ''])
  expect(stdout).toMatch(/active +web-app +@dsh-keel\/dsh-web +\S+web\.yml:\d+/)
  expect(stdout).toMatch(/DEEPSEEK_API_KEY +environment/)
  expect(stdout).toMatch(/Sandbox\n +workspace-write/)
  expect(stdout).not.toMatch(/sk-secret|http:/)
})

it('shows every broken row at once, as JSON that plugins cannot disturb', async () => {
  const box = scratch({
    'waits.mjs': "console.log('noise')\nexport const inject = ['absent']\nexport function apply() {}",
    'p.yml':
      '- insert:\n  - { id: waits, name: ./waits.mjs }\n  - { id: gone, name: ./gone.mjs }\n- { id: tool-todo, disabled: true }',
  })
  const { code, stdout } = await box.dsh(['--patch', 'p.yml', 'doctor', '--json'])
  const { ok, rows, problems } = JSON.parse(stdout)
  expect([code, ok]).toEqual([1, false])
  expect(rows.filter((row: { state: string }) => !['active', 'idle'].includes(row.state))).toMatchObject([
    { id: 'tool-todo', state: 'disabled' },
    {
      id: 'waits',
      state: 'pending',
      source: 'p.yml:2',
      waitingFor: ['absent'],
      error: expect.stringContaining('waits for the service "absent"'),
    },
    { id: 'gone', state: 'failed', source: 'p.yml:3' },
  ])
  expect(problems).toContainEqual({ severity: 'warning', message: expect.stringContaining('Set DEEPSEEK_API_KEY') })
})

it('counts a check that a plugin makes after the boot', async () => {
  const { code, stdout } = await scratch().dsh(['doctor', '--permission', 'readonly'])
  expect([code, stdout]).toEqual([1, expect.stringContaining('Did you mean "read-only"?')])
})

it('reports a file that cannot be parsed', async () => {
  const { code, stdout } = await scratch({ 'p.yml': '- [' }).dsh(['doctor', '--patch', 'p.yml', '--json'])
  expect([code, JSON.parse(stdout).problems]).toMatchObject([1, [{ severity: 'error', source: 'p.yml:1' }]])
})
