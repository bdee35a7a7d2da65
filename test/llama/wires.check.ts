// Every wire that llama.cpp serves, from the built `dsh` to a real server that runs a model made on the spot.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { beforeAll, describe, expect, it } from 'vitest'
import { png } from '../../packages/attachment/test/support.ts'
import { findProgram, scratch } from '../support/index.ts'
import { ANSWER, makeModel } from './model.ts'

const WINDOW = 32_768
let url: string

beforeAll(async () => {
  const program = findProgram('llama-server')
  if (!program) throw new Error('llama-server is not on PATH. ".ci/run llama" installs it and runs these checks.')
  const folder = mkdtempSync(join(tmpdir(), 'keel-llama-'))
  const model = join(folder, 'scripted.gguf')
  writeFileSync(model, makeModel())
  const args = `--alias scripted --host 127.0.0.1 --port 0 --ctx-size ${WINDOW} --parallel 1 --threads 1 --jinja --offline`
  const server = spawn(program, ['--model', model, ...args.split(' ')], { stdio: ['ignore', 'ignore', 'pipe'] })
  const closed = once(server, 'close')
  url = await new Promise((resolve, reject) => {
    let log = ''
    createInterface(server.stderr).on('line', (line) => {
      log += `${line}\n`
      const [, address] = /server is listening on (\S+)/.exec(line) ?? []
      if (address) resolve(address)
    })
    closed.then(() => reject(new Error(`llama-server ended:\n${log}`)), reject)
  })
  return async () => {
    server.kill()
    await closed
    rmSync(folder, { recursive: true })
  }
})

describe.each([
  ['chat completions', 'llama.cpp/auto', ''],
  ["DeepSeek's chat completions", 'deepseek/scripted', ''],
  ['the Responses API', 'llama.cpp/scripted', 'llm-openai: { api: responses }'],
  ['the Messages API', 'anthropic/scripted', ''],
])('%s', (_wire, model, settings) => {
  async function run(task: string, ...flags: string[]) {
    const files = scratch({ 'found.txt': '', 'a.png': png(8, 8), '../dsh-home/settings.yaml': settings })
    const args = [
      '--profile',
      'headless',
      '--json',
      '--base-url',
      url,
      '--model',
      model,
      '--max-steps',
      '4',
      ...flags,
      '-',
    ]
    const { code, stdout, stderr } = await files.dsh(args, { input: task, env: { DEEPSEEK_API_KEY: 'unused' } })
    const events = stdout.split('\n').flatMap((line) => (line ? JSON.parse(line) : []))
    return { code, stdout, stderr, events }
  }

  it('completes a tool loop, and counts its tokens', async () => {
    const { code, stdout, stderr, events } = await run('Which text files are there?')
    expect({ code, stderr, answer: events.findLast(({ text }) => text).text }).toEqual({
      code: 0,
      stderr: '',
      answer: ANSWER,
    })
    expect(stdout).toContain('found.txt')
    expect(events.findLast(({ usage }) => usage).usage.cacheReadTokens).toBeGreaterThan(1000)
  })

  it('goes on without an image, for which the model has no eyes', async () => {
    const { code, stdout, stderr } = await run('What is this?', '--image', 'a.png')
    expect([code, stdout, stderr]).toEqual([
      0,
      expect.stringContaining(ANSWER),
      expect.stringContaining('does not see'),
    ])
  })

  it('knows an overflow for one', async () => {
    const { code, stdout } = await run('x'.repeat(WINDOW))
    expect([code, stdout]).toEqual([1, expect.stringContaining('CONTEXT_WINDOW_EXCEEDED')])
  })
})
