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

  // The update keeps the attached images, and has the one that the tool reads now in place of the old one.
  const bytesIn = () => here.read('snapshot.jsonl').match(/"attachment\/data".*/g)
  const before = bytesIn()
  here.write({ 'tall.png': png(5, 5) })
  expect((await here.dsh(['replay', 'snapshot.jsonl', '--update'])).stdout).toContain('updated')
  expect(bytesIn()).toEqual([...before.slice(0, 3), expect.stringContaining(png(5, 5).toString('base64'))])

  const there = scratch({ 'log.jsonl': (await here.dsh(['sessions', 'export', '--format', 'jsonl'])).stdout })
  const id = (await there.dsh(['sessions', 'import', 'log.jsonl', '--cwd', '.'])).stdout.trim().split(' ')[1]
  const fork = (await there.dsh(['sessions', 'fork', id])).stdout.trim()
  await there.dsh(['sessions', 'rm', id])
  expect([(await there.dsh(['--resume', fork, 'again'], { env })).stdout, sent()]).toEqual(['Still.\n', 4])
  await there.dsh(['sessions', 'rm', fork])
  expect(storedIn(there)).toBe(0)
})

it('offers an image to a model that the catalogue lacks, and goes on without it if the server fails', async () => {
  const hasImage = (request) => JSON.stringify(request).includes('data:image/png')
  const model = await startStrictServer({
    fault: (request) => (request.body.model === 'blind' && hasImage(request) ? { status: 500 } : undefined),
  })
  onTestFinished(model.close)
  const files = scratch({ 'a.png': png(1, 1) })
  const ask = (id) => files.dsh(['--base-url', model.url, '--model', `ollama/${id}`, '--image', 'a.png', 'What is it?'])
  expect(await ask('seeing')).toMatchObject({ code: 0, stderr: '' })
  expect(await ask('blind')).toMatchObject({ code: 0, stderr: expect.stringContaining('does not see a.png') })
  expect(model.requests.map(hasImage)).toEqual([true, true, false])
})
