import ApprovalService from '@dsh-keel/dsh-approval'
import * as network from '@dsh-keel/dsh-network'
import SandboxPolicyService from '@dsh-keel/dsh-sandbox-policy'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import WebRuntime from '@dsh-keel/dsh-web-access'
import * as webTools from '@dsh-keel/dsh-web-access/tools'
import { start } from '../../../test/app.ts'
import { machine } from '../../network/test/support.ts'

export { site } from '../../network/test/servers.ts'

/** An agent with the web tools. Every name resolves to the loopback. `answer` stands for the person. */
export async function browser({ allowHosts = [], answer, web = {}, tools = {}, env = {}, plugins = [] } = {}) {
  const { root, userHome } = machine()
  const places = { cwd: root, home: `${root}/dsh`, userHome, env }
  const [asked, script] = [[], []]
  const host = (ctx) => {
    ctx.provide('keelLaunch', { places, ready: () => new Promise(() => {}), loadedFiles: () => [] })
    ctx.on('approval/prompt', async (request) => {
      asked.push(request.title)
      return (await answer?.(request)) ? request.allow('once') : request.refuse()
    })
  }
  const app = await start({
    plugins: [
      host,
      [SandboxPolicyService, { mode: 'workspace-write', allowHosts }],
      ApprovalService,
      [network, { resolve: async () => ['127.0.0.1'] }],
      [WebRuntime, web],
      [webTools, tools],
      ...plugins,
    ],
    model: () => script.shift() ?? say('done'),
  })
  const call = async (name, args) => {
    script.push(callTool(name, args))
    await app.run('go')
    return app.results().at(-1)
  }
  return { app, asked, call, fetch: (url, rest) => call('web_fetch', { url, ...rest }) }
}
