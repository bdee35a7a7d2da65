// Runs one command, or the probes, in a process of its own: run-command.ts WORKSPACE OPTIONS COMMAND [UID]
import { Context } from '@deepseek-ai/cordis'
import * as network from '../../network/src/index.ts'
import LocalSandboxProvider from '../../sandbox-local/src/index.ts'
import SandboxPolicyService from '../../sandbox-policy/src/index.ts'
import { probeSandbox } from '../../sandbox-local/src/probes.ts'
import SandboxBashExecutor from '../src/index.ts'

const [workspaceRoot, options = '{}', command = '', uid] = process.argv.slice(2)
const { sandbox = {}, policy = {} } = JSON.parse(options)
if (uid) {
  process.chdir(workspaceRoot!)
  process.setgroups!([])
  process.setgid!(Number(uid))
  process.setuid!(Number(uid))
}

const ctx = new Context()
await ctx.plugin(LocalSandboxProvider, sandbox)
await ctx.plugin(SandboxPolicyService, { workspaceRoot, ...policy })
await ctx.plugin(SandboxBashExecutor, {})
if (!command) await ctx.plugin(network, {})
console.log(JSON.stringify(await (command ? ctx.shell.run(ctx.shell.resolve({ command })) : probeSandbox(ctx.shell))))
