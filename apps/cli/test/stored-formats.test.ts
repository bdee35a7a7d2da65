import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'

const fixture = (name) => fileURLToPath(new URL(`fixtures/0.1.0-rc.8/${name}`, import.meta.url))
const contentOf = (name) => readFileSync(fixture(name), 'utf8')
const WIRING = ['--config', fixture('cordis.yml')]

it("opens 0.1.0-rc.8's log and plugin storage whole, and goes on with both", async () => {
  const log = contentOf('session.v3.jsonl')
  const { id } = JSON.parse(log.split('\n')[0])
  const box = scratch({
    [`../dsh-home/sessions/--tmp-project--/${id}/session.v3.jsonl`]: log,
    '../dsh-home/storages/notes.json': contentOf('notes.json.txt'),
  })
  const exported = async (format) => (await box.dsh(['sessions', 'export', id, '--format', format])).stdout
  expect([await exported('jsonl'), await exported('snapshot')]).toEqual([log, contentOf('snapshot.jsonl')])
  const { code, stdout } = await box.dsh([...WIRING, '--resume', id, '--fork', 'Go on'])
  expect([code, JSON.parse(stdout)]).toEqual([0, [['客户', { text: '你好 {{cwd}} \0' }]]])
})

it("replays 0.1.0-rc.8's snapshot", async () => {
  const { code, stdout } = await scratch().dsh(['replay', fixture('snapshot.jsonl'), ...WIRING])
  expect([code, stdout]).toEqual([0, expect.stringContaining('agrees (6 steps, 4 calls)')])
})
