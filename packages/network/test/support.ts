import { execFile, execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import ApprovalService from '@dsh-keel/dsh-approval'
import * as network from '@dsh-keel/dsh-network'
import SandboxPolicyService from '@dsh-keel/dsh-sandbox-policy'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import { onTestFinished } from 'vitest'
import { start, tool } from '../../../test/app.ts'

/** A scratch folder with the user's home in it. */
export function machine() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'keel-network-')))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  const write = (name, text) => {
    mkdirSync(dirname(join(root, name)), { recursive: true })
    writeFileSync(join(root, name), text, { mode: 0o600 })
  }
  const identity = { GIT_AUTHOR_NAME: 'T', GIT_COMMITTER_NAME: 'T', EMAIL: 't@example.com', GIT_CONFIG_NOSYSTEM: '1' }
  const env = { PATH: process.env.PATH, HOME: root, ...identity }
  const sh = (command, cwd = root) =>
    execFileSync('bash', ['-ec', command], { cwd, env, encoding: 'utf8', stdio: 'pipe' })
  return { root, userHome: join(root, 'home'), env, write, sh }
}

/**
 * An agent that runs each command with the proxy's variables and an empty home, though in no sandbox.
 * `answer` gives the id of a choice, or anything else to refuse. Without it, nobody is there.
 */
export async function agentOn(world, { commands = [], answer, allowHosts, config, env, files, plugins = [] } = {}) {
  const places = {
    cwd: world.root,
    home: join(world.root, 'dsh'),
    userHome: world.userHome,
    env: { ...world.env, ...env },
  }
  const host = (ctx) =>
    void ctx.provide('keelLaunch', { places, ready: () => new Promise(() => {}), loadedFiles: () => [] })
  const asked = []
  const person = (ctx) =>
    void ctx.on('approval/prompt', async (request) => {
      asked.push(request.title)
      const choice = await answer(request)
      return request.choices.some(({ id }) => id === choice) ? request.allow(choice) : request.refuse(choice)
    })
  const policyOf = (agent) => ({ ...app.ctx.sandboxPolicy.resolve({ session: agent.session }), allowHosts })
  const run = tool('run', async ({ command }, { agent, callId }) => {
    const open = await app.ctx.keelNetwork.open({ policy: policyOf(agent), call: { toolName: 'run', callId } })
    const options = { cwd: app.cwd, env: { ...world.env, ...open.env } }
    const [error, output] = await new Promise((done) =>
      execFile('bash', ['-ec', `exec 2>&1; ${command}`], options, (...result) => done(result)),
    )
    return [output.trim(), ...(await open.close(error !== null)), ...(error ? [`exit ${error.code}`] : [])]
      .join('\n')
      .trim()
  })
  const app = await start({
    files,
    plugins: [
      host,
      SandboxPolicyService,
      ApprovalService,
      [network, config ?? {}],
      run,
      ...(answer ? [person] : []),
      ...plugins,
    ],
    model: [...commands.map((command) => callTool('run', { command })), say('done')],
  })
  const outputs = async () => (await app.run('go'), app.results().map(({ text }) => text))
  return { app, asked, outputs, policy: () => policyOf(app.agent) }
}
