import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { runTask, type Agent } from '@dsh-keel/dsh-agent'
import { callTool, mount, say, type MountOptions, type PluginEntry, type TestApp } from '@dsh-keel/dsh-testkit'
import { defineTool } from '@dsh-keel/dsh-tools'
import { onTestFinished } from 'vitest'
import Jsonl from '../src/index.ts'

export function scratch(): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-sessions-')))
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  return dir
}

export interface StoreApp extends TestApp {
  readonly root: string
  readonly store: Context['sessionPersistence']
  /** The log of `agent`. */
  readonly path: string
  /** The text of each call of the `echo` tool that ran. */
  readonly echoed: string[]
  /** Resumes a session, runs a turn and closes it again. */
  resume(id: string, task?: string): Promise<Agent>
}

/** The real core with the JSONL store and an `echo` tool. */
export async function mountStore(
  options: Pick<MountOptions, 'model' | 'cwd'> & { root?: string; plugins?: PluginEntry[] } = {},
): Promise<StoreApp> {
  const { root = join(scratch(), 'sessions'), model = () => say('done'), plugins = [], cwd } = options
  const echoed: string[] = []
  const echo = defineTool({
    name: 'echo',
    description: 'Returns the text.',
    parameters: { text: { type: 'string', required: true } },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    execute: async ({ text }) => (echoed.push(text), text),
  })
  const tool = { name: 'echo', inject: ['tools'], apply: (ctx: Context) => void ctx.tools.register(echo) }
  const app = await mount({ model, cwd, plugins: [[Jsonl, { root }], tool, ...plugins] })
  onTestFinished(() => app.dispose())
  const store = app.ctx.sessionPersistence
  const resume = async (id: string, task = 'go on'): Promise<Agent> => {
    const { agent, dispose } = await app.ctx.agents.resume({ resumeSessionId: id })
    await runTask(agent, task)
    await dispose()
    return agent
  }
  return { ...app, root, store, echoed, resume, path: store.locate(app.agent.session.header)!.path }
}

export interface Recording {
  readonly root: string
  readonly id: string
  readonly path: string
  /** The lines of the log, each with its newline. */
  readonly lines: string[]
}

/** A closed session of two turns, the first with two calls. */
export async function record(): Promise<Recording> {
  const model = [callTool('echo', { text: '你好 🙂' }), callTool('echo', { text: 'two' }), say('first'), say('second')]
  const app = await mountStore({ model })
  await app.run('echo twice')
  await app.run('and again')
  await app.dispose()
  return { root: app.root, id: app.agent.id, path: app.path, lines: linesOf(app.path) }
}

export function linesOf(path: string): string[] {
  return readFileSync(path, 'utf8').split(/(?<=\n)/)
}

export function typesIn(path: string): string[] {
  return linesOf(path).map((line) => JSON.parse(line).type)
}

/** Puts a file in the store by hand, and returns its path. */
export function plant(root: string, id: string, content: string | Buffer, name = 'session.v3.jsonl'): string {
  const path = join(root, '--elsewhere--', id, name)
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
  return path
}

export function fixture(name: string): string {
  return join(import.meta.dirname, 'fixtures', name)
}
