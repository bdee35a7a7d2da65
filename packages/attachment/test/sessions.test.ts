import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { startStrictServer } from '@dsh-keel/dsh-testkit/strict-server'
import { expect, it, onTestFinished } from 'vitest'
import { scratch } from '../../../test/support/index.ts'
import { png } from './support.ts'

const storedIn = ({ dshHome }) =>
  readdirSync(join(dshHome, 'attachments'), { recursive: true }).filter((path) => /[0-9a-f]{64}$/.test(path)).length

it('takes images from the command line and an on-demand tool, and they follow export, replay, import, fork and delete', async () => {
  const script = [
    { calls: [{ name: 'tool_search', arguments: { query: 'read_image' } }] },
    { calls: [{ name: 'read_image', arguments: { file_path: 'tall.png' } }] },
    { text: 'Seen.' },
    { text: 'Still.' },
  ]
  const model = await startStrictServer({ script })
  onTestFinished(model.close)
  const env = { DEEPSEEK_BASE_URL: model.url, DEEPSEEK_API_KEY: 'key' }
  const sent = () => JSON.stringify(model.requests.at(-1)).match(/data:image\/png/g).length
  const here = scratch({
    'a.png': png(1, 1),
    'b.png': png(2, 2),
    'my shot (1).png': png(3, 3),
    'tall.png': png(10, 8001),
  })
  here.write({
    [join(here.dshHome, 'cordis.patch.yml')]: '- { id: tools-on-demand, config: { onDemand: [read_image] } }',
  })
  const task = `Compare @b.png, '${here.cwd}/my shot (1).png' and @absent.png`
  expect(await here.dsh(['--image', 'a.png', task], { env })).toMatchObject({ code: 0, stdout: 'Seen.\n' })
  expect([sent(), storedIn(here), model.violations()]).toEqual([4, 4, []])

  expect((await here.dsh(['sessions', 'export'])).stdout.match(/^\[sha256:\w+\]: data:image/gm)).toHaveLength(4)
  await here.dsh(['sessions', 'export', '--output', 'snapshot.jsonl'])
  expect(await here.dsh(['replay', 'snapshot.jsonl'])).toMatchObject({ code: 0 })

  const there = scratch({ 'log.jsonl': (await here.dsh(['sessions', 'export', '--format', 'jsonl'])).stdout })
  const id = (await there.dsh(['sessions', 'import', 'log.jsonl', '--cwd', '.'])).stdout.trim().split(' ')[1]
  const fork = (await there.dsh(['sessions', 'fork', id])).stdout.trim()
  await there.dsh(['sessions', 'rm', id])
  expect([(await there.dsh(['--resume', fork, 'again'], { env })).stdout, sent()]).toEqual(['Still.\n', 4])
  await there.dsh(['sessions', 'rm', fork])
  expect(storedIn(there)).toBe(0)
})
