import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createTextMessage, textOf } from '@dsh-keel/dsh-llm'
import { Session } from '@dsh-keel/dsh-session'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { fillSnapshot, readLogFile, toSnapshot, type LogFile, type SnapshotOptions } from '../src/files.ts'
import { mountStore, scratch } from './support.ts'

function readText(text: string, dir = scratch()): Promise<LogFile> {
  writeFileSync(join(dir, 'snapshot.jsonl'), text)
  return readLogFile(join(dir, 'snapshot.jsonl'))
}

async function snapshotOfRun(options?: SnapshotOptions): Promise<string> {
  const cwd = scratch()
  const app = await mountStore({ cwd, model: [callTool('echo', { text: `see\n${cwd}/a.txt` }, 'c1'), say('done')] })
  await app.run(`look in ${cwd}.`)
  return toSnapshot(await app.store.inspect(app.agent.id), options)
}

function sessionSaying(text: string): { meta: Session['header']; events: Session['events'] } {
  const session = Session.create(undefined, { meta: { cwd: '/work' } })
  session.append('user/message', createTextMessage(text), { surfaceOp: 'append' })
  return { meta: session.header, events: session.events }
}

it('is the same for the same run in another folder at another time', async () => {
  const snapshot = await snapshotOfRun()
  expect(await snapshotOfRun()).toBe(snapshot)
  expect(JSON.parse(snapshot.split('\n')[0]!)).toMatchObject({ id: '{{session:1}}', cwd: '{{cwd}}', createdAt: 0 })
  expect(snapshot).not.toMatch(/"(seq|time)":[1-9]/)
})

it('loads again as a session of another folder', async () => {
  const snapshot = await snapshotOfRun()
  const file = await readText(snapshot)
  const filled = fillSnapshot(file, { cwd: '/elsewhere' })
  const [task] = Session.restore(filled.meta, filled.events).deriveMessages()
  expect([file.kind, textOf(task!.content)]).toEqual(['snapshot', 'look in /elsewhere.'])
  expect(toSnapshot(filled)).toBe(snapshot)
})

it('can leave out the prompt and the schemas', async () => {
  const snapshot = await snapshotOfRun({ omitPrompt: true })
  expect(snapshot).toContain('"tools":"{{tools}}"')
  expect(snapshot).not.toContain('Returns the text.')
  expect((await readText(snapshot)).kind).toBe('snapshot')
})

it('replaces the workspace only where it is a whole path', () => {
  expect(toSnapshot(sessionSaying('/work /work/a /worker /work.bak /b/work'))).toContain(
    '{{cwd}} {{cwd}}/a /worker /work.bak /b/work',
  )
})

it('gives back any text, however much it looks like a placeholder', async () => {
  const dir = scratch()
  const pieces = fc.constantFrom(
    '{{',
    '}}',
    '{',
    '\\',
    'cwd',
    '{{cwd}}',
    '{{\\cwd}}',
    '{{session:1}}',
    '/work',
    ' ',
    '$&',
  )
  const property = fc.asyncProperty(fc.array(pieces), async (list) => {
    const { events } = fillSnapshot(await readText(toSnapshot(sessionSaying(list.join(''))), dir), { cwd: '/work' })
    expect(events[0]!.data).toMatchObject({ content: [{ text: list.join('') }] })
  })
  await fc.assert(property, { seed: 4, numRuns: 200 })
})

it('is completed for viewing if it is abridged', async () => {
  const rows = [
    { type: 'session', version: 3, id: '{{session:1}}' },
    { type: 'user/message', data: { content: [{ type: 'text', text: 'hi' }] } },
    {
      type: 'tool/result',
      data: { message: { content: [{ type: 'tool-result', toolCallId: 'c' }] }, error: { code: 'X' } },
    },
  ]
  expect(await readText(rows.map((row) => `${JSON.stringify(row)}\n`).join(''))).toMatchObject({
    kind: 'abridged',
    events: [
      { seq: 0, data: { role: 'user', source: { kind: 'user' } } },
      { seq: 1, data: { message: { content: [{ content: [] }], source: { callId: 'c' } } } },
    ],
  })
})
