import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { runTask, type Agent } from '@dsh-keel/dsh-agent'
import * as approval from '@dsh-keel/dsh-approval'
import * as bashSandbox from '@dsh-keel/dsh-bash-sandbox'
import { sessionTempDir } from '@dsh-keel/dsh-common'
import * as fsLocal from '@dsh-keel/dsh-fs/local'
import { textOf } from '@dsh-keel/dsh-llm'
import * as sandboxLocal from '@dsh-keel/dsh-sandbox-local'
import * as sandboxPolicy from '@dsh-keel/dsh-sandbox-policy'
import { callTool, mount, say, type MountOptions, type TestApp } from '@dsh-keel/dsh-testkit'
import * as toolBash from '@dsh-keel/dsh-tool-bash'
import * as toolJobs from '@dsh-keel/dsh-tool-bash/jobs'
import * as toolFs from '@dsh-keel/dsh-tool-fs'
import * as toolSearch from '@dsh-keel/dsh-tool-fs/search'
import type { ToolResultView } from '@dsh-keel/dsh-tools'
import { onTestFinished, vi } from 'vitest'

export interface Answer {
  text: string
  code?: string
}

export interface CodingApp extends TestApp {
  /** A scratch home folder, beside the workspace. */
  home: string
  path(relative: string): string
  /** Runs a turn in which the model makes this one call. */
  ask(tool: string, args: object, agent?: Agent): Promise<Answer>
  bash(command: string, more?: object): Promise<Answer>
  /** How a front end would show the last result, going by the log alone. */
  lastView(): ToolResultView | undefined
}

interface Options extends Pick<MountOptions, 'files' | 'plugins'> {
  sandbox?: object
  policy?: object
  toolFs?: object
  jobs?: object
}

/** An agent with the stock tools in the real sandbox. `files` may reach into `../home`. */
export async function start(options: Options = {}): Promise<CodingApp> {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'dsh-tools-')))
  const [cwd, home] = [join(root, 'work'), join(root, 'home')]
  await Promise.all([mkdir(cwd), mkdir(home)])
  vi.stubEnv('HOME', home)
  vi.stubEnv('DSH_HOME', join(home, '.dsh'))

  const replies: ReturnType<typeof say>[] = []
  const app = await mount({
    cwd,
    files: options.files,
    model: () => replies.shift() ?? say('done'),
    plugins: [
      [sandboxLocal, options.sandbox],
      [sandboxPolicy, { workspaceRoot: cwd, ...options.policy }],
      bashSandbox,
      fsLocal,
      approval,
      toolBash,
      [toolJobs, options.jobs],
      [toolFs, options.toolFs],
      toolSearch,
      ...(options.plugins ?? []),
    ],
  })
  onTestFinished(async () => {
    const tempDirs = [app.agent, ...app.ctx.agents.list()].map((agent) => sessionTempDir(agent.id))
    await app.dispose()
    vi.unstubAllEnvs()
    for (const folder of [root, ...tempDirs]) await rm(folder, { recursive: true, force: true })
  })

  const ask: CodingApp['ask'] = async (tool, args, agent = app.agent) => {
    replies.push(callTool(tool, args))
    await runTask(agent, 'go')
    const { message, error } = agent.session.latest('tool/result')!.data
    return { text: textOf(message.content[0].content), ...(error && { code: error.code }) }
  }
  return {
    ...app,
    home,
    path: (relative) => join(cwd, relative),
    ask,
    bash: (command, more) => ask('bash', { command, description: 'Test', ...more }),
    lastView() {
      const call = app.agent.session.latest('tool/call')!.data
      const { message, meta, error } = app.agent.session.latest('tool/result')!.data
      const result = { content: message.content[0].content, isError: error !== undefined, meta }
      return app.ctx.tools.get(call.name)?.presentResult?.(JSON.parse(call.arguments), result)
    },
  }
}
