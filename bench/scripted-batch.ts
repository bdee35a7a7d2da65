import assert from 'node:assert/strict'
import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { startStrictServer, type RecordedRequest, type ServerReply } from '../packages/testkit/src/strict-server.ts'
import { peakMbOf } from './usage.ts'

const KEEL_BIN = join(import.meta.dirname, '../apps/cli/bin/dsh.cjs')
const CALLS = [1, 2]

export interface Running {
  readonly child: ChildProcess
  /** Resolves to the exit code. */
  readonly done: Promise<number | null>
  stderr: string
  peakMb: number
}

/**
 * A file of tasks, a project and a model for them. Each task makes two commands in the sandbox. Each of these appends a
 * line to a file outside the checkout, which is the side effect that must not be repeated, and makes a file inside it.
 */
export class ScriptedBatch {
  readonly root: string = mkdtempSync(join(tmpdir(), 'dsh-bench-'))
  /** Added to the environment of each `dsh`. */
  readonly env: Record<string, string> = {}
  readonly size: number
  /** The model waits for this before each reply. */
  beforeReply: () => unknown = () => {}
  readonly #node: string
  readonly #effects = join(this.root, 'effects')
  readonly #started: Running[] = []
  readonly #model = startStrictServer({ script: (request) => this.#reply(request) })

  constructor(node: string, size: number) {
    this.#node = node
    this.size = size
    for (const folder of ['project', 'effects']) mkdirSync(join(this.root, folder))
    writeFileSync(join(this.root, 'project/readme'), 'A project.\n')
    const rows = Array.from({ length: size }, (_, n) => ({ id: `t${n}`, task: `Do job-${n}`, cwd: 'project' }))
    writeFileSync(join(this.root, 'tasks.jsonl'), rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
  }

  /** The flags of the process that runs the agents. */
  async agentFlags(): Promise<string[]> {
    return ['--base-url', `${(await this.#model).url}/v1`, '--model', 'test-model', '--add-dir', this.#effects]
  }

  start(args: readonly string[]): Running {
    const env = { PATH: process.env.PATH, HOME: join(this.root, 'home'), ...this.env }
    const child = spawn(this.#node, [KEEL_BIN, ...args], { cwd: this.root, env, stdio: ['ignore', 'ignore', 'pipe'] })
    const sampling = setInterval(() => (running.peakMb = Math.max(running.peakMb, peakMbOf(child.pid!))), 200)
    const done = once(child, 'exit').then(([code]) => (clearInterval(sampling), code))
    const running: Running = { child, done, stderr: '', peakMb: 0 }
    child.stderr.on('data', (chunk) => (running.stderr = `${running.stderr}${chunk}`.slice(-4000)))
    this.#started.push(running)
    return running
  }

  results(): string[] {
    const file = join(this.root, 'tasks-results/results.jsonl')
    return existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : []
  }

  /**
   * Throws unless each task passed once, no command ran twice, and each command that the model saw succeed left its line
   * and its file. Returns how many commands the model did not see succeed.
   */
  verify(): number {
    const results = this.results().map((line) => JSON.parse(line))
    assert.deepEqual(
      results.filter(({ status }) => status !== 'passed'),
      [],
    )
    assert.equal(results.length, this.size)
    assert.equal(new Set(results.map(({ id }) => id)).size, this.size)
    const lines = readFileSync(join(this.#effects, 'log'), 'utf8').split('\n').slice(0, -1)
    const effects = new Set(lines)
    assert.equal(effects.size, lines.length, 'A command ran twice.')
    let interrupted = 0
    for (const { id, text, diff } of results) {
      const changes = diff ? readFileSync(join(this.root, 'tasks-results', diff), 'utf8') : ''
      for (const call of CALLS) {
        if (!text.includes(`ok-${call}`)) interrupted++
        else assert(effects.has(`${id}-${call}`) && changes.includes(`+${id}-${call}\n`), `${id} lost call ${call}.`)
      }
    }
    return interrupted
  }

  async remove(): Promise<void> {
    for (const { child } of this.#started) child.kill('SIGKILL')
    await Promise.all([...this.#started.map(({ done }) => done), this.#model.then((model) => model.close())])
    rmSync(this.root, { recursive: true, force: true, maxRetries: 3 })
  }

  async #reply({ body }: RecordedRequest): Promise<ServerReply> {
    await this.beforeReply()
    const messages = body.messages as { role: string; content: unknown }[]
    const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => JSON.stringify(content))
    const call = CALLS[results.length]
    if (!call) return { text: `Done: ${results.map((result) => /^"ok-\d/.exec(result)?.[0]).join(' ')}` }
    const mark = `t${/Do job-(\d+)/.exec(JSON.stringify(messages))![1]}-${call}`
    const command = `echo ${mark} >> ${this.#effects}/log && echo ${mark} > file-${call} && echo ok-${call}`
    return { calls: [{ name: 'bash', arguments: { command, description: 'Leave a mark' } }] }
  }
}
