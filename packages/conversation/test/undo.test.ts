import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Checkpoints from '@dsh-keel/dsh-checkpoints'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import * as toolJobs from '@dsh-keel/dsh-tool-bash/jobs'
import { expect, it, vi } from 'vitest'
import { bash, startWorkspace } from './workspace.ts'

const job = (command) => bash(command, { run_in_background: true })
const write = (name) => callTool('write', { file_path: name, content: 'agent' })

async function open(model) {
  const app = await startWorkspace({ model, plugins: [toolJobs, Checkpoints] })
  const chat = await app.open()
  const { cwd } = chat.session.header
  const turns = join(process.env.DSH_HOME, 'checkpoints/turns')
  const records = () => readdirSync(turns).map((name) => readFileSync(join(turns, name), 'utf8'))
  return {
    chat,
    path: (name) => join(cwd, name),
    files: () =>
      readdirSync(cwd)
        .filter((name) => !name.startsWith('.'))
        .sort(),
    answer: async (line) => (await chat.command(line)).text,
    /** Waits until the snapshot after the last call has been taken in so many turns. */
    paused: (count) =>
      vi.waitFor(() => expect(records().filter((text) => text.includes('"end"'))).toHaveLength(count), 20_000),
  }
}

it('keeps what the user writes while a server of this turn or an earlier one runs', async () => {
  const userWrites = (name, turn) => async () => (
    await w.paused(turn),
    writeFileSync(w.path(name), 'mine'),
    say('done')
  )
  const w = await open([job('sleep 600'), userWrites('notes-1', 1), write('b'), userWrites('notes-2', 2)])
  await w.chat.run('serve')
  await w.chat.run('write')

  expect(await w.answer('/undo')).toMatch(/turn 2 to 1 file.*\n {2}removed +b\nStill running/)
  await w.answer('/undo')
  expect(w.files()).toEqual(expect.arrayContaining(['notes-1', 'notes-2']))
})

it('takes back the work of a job that ran to its end in the turn', async () => {
  const w = await open([
    job('until test -e go; do sleep 0.05; done; rm go; touch built'),
    async () => (
      await w.paused(1),
      writeFileSync(w.path('go'), ''),
      callTool('job_output', { job_id: 'bash-1', wait: true })
    ),
    say('done'),
  ])
  await w.chat.run('build')
  expect(w.files()).toEqual(['built'])
  await w.answer('/undo')
  expect(w.files()).toEqual([])
})

it('undoes and redoes one file, and then goes on to the turn before', async () => {
  const w = await open([write('a'), say('one'), bash('touch b "my c"'), say('two')])
  await w.chat.run('one')
  await w.chat.run('two')
  await w.answer('/undo')
  await w.answer('/redo @"my c"')
  expect(w.files()).toEqual(['a', 'my c'])
  await w.answer('/undo')
  expect(w.files()).toEqual(['my c'])
  await w.answer('/redo')
  await w.answer('/undo a')
  expect(w.files()).toEqual(['my c'])
  expect(await w.answer('/undo x')).toBe('There is no change to x to undo.')
})

it('ends the jobs before a rewind restores the files, and says where to redo', async () => {
  const w = await open([
    job('while :; do test -e a && seen=1; test -e a || test -z "$seen" || touch a; sleep 0.01; done'),
    write('a'),
    say('done'),
  ])
  await w.chat.run('watch')
  const text = await w.answer('/rewind 1 both')
  expect(text).toMatch(/ends its 1 job[^]*\/redo in the old session returns them/)
  expect(text).not.toContain('Still running')
  expect(existsSync(w.path('a'))).toBe(false)
})
