// The commands for what a session works with: its MCP servers and folders.
import { count, didYouMean, HarnessError, isInside, placesOf, usageError } from '@dsh-keel/dsh-common'
import type { ServerStatus } from '@dsh-keel/dsh-mcp-client'
import { isFolder, realPath } from '@dsh-keel/dsh-sandbox/paths'
import { typedPath } from './paths.ts'
import type { BuiltIn } from './types.ts'

export const mcp: BuiltIn = {
  name: 'mcp',
  description: 'List the MCP servers, or show the tools of one and reconnect it',
  input: { hint: '[server]' },
  async run({ ctx, chat }, name) {
    const { serverStatuses } = await import('@dsh-keel/dsh-mcp-client')
    const list = (): ServerStatus[] => serverStatuses(ctx, chat.agent)
    if (!name) return list().map(describeServer).join('\n') || 'There is no MCP server. Add one with "dsh mcp add".'

    const find = (): ServerStatus | undefined => list().find(({ config }) => config.serverName === name)
    const before = find()
    const names = list().map(({ config }) => config.serverName)
    if (!before) throw usageError(`There is no MCP server "${name}".${didYouMean(name, names) || ' /mcp lists them.'}`)
    await before.reconnect()
    const server = find() ?? before
    const offers = [...server.tools, ...server.prompts.map((prompt) => `/${prompt}`)]
    return [describeServer(server), ...offers.map((offer) => `  ${offer}`)].join('\n')
  },
}

export const addDir: BuiltIn = {
  name: 'add-dir',
  description: 'Let the agent write in another folder, for this session or always',
  input: { hint: 'FOLDER [always]' },
  async run({ ctx, chat: { agent } }, argument) {
    const [grants, policy] = [ctx.get('keelGrants'), ctx.get('sandboxPolicy')?.resolve({ session: agent.session })]
    if (!grants || !policy) throw new HarnessError('/add-dir needs the rows approval and sandbox-policy.', 'NO_SANDBOX')
    const [, typed, always] = /^(.+?)(\s+always)?$/s.exec(argument) ?? []
    if (!typed) throw usageError('Use /add-dir FOLDER [always]. /permissions lists the folders that you have added.')
    const folder = realPath(typedPath(ctx, policy.workspaceRoot, typed))
    if (!isFolder(folder)) throw usageError(`/add-dir takes a folder that exists, and ${folder} is not one.`)
    if (isInside(policy.workspaceRoot, folder)) return `${folder} is in the workspace already.`
    if (isInside(realPath(placesOf(ctx).home), folder))
      throw usageError(`${folder} holds Keel's own files, where the agent may never write.`)
    await grants.add(policy, { kind: 'folder', value: folder }, always ? 'project' : 'session')
    const when = policy.mode === 'read-only' ? ', once it is no longer read-only' : ''
    return `The agent may write in ${folder} ${always ? 'in this project' : 'for this session'}${when}.`
  },
}

/** It leaves out the server's address and command line, which may hold a secret and would be logged. */
function describeServer({ config: { serverName }, state, error, tools }: ServerStatus): string {
  if (state === 'connected') return `${serverName}: connected, ${count(tools.length, 'tool')}`
  const retry = `"/mcp ${serverName}" connects again.`
  if (state === 'needs-login')
    return `${serverName}: run "dsh mcp login ${serverName}" in another terminal. Then ${retry}`
  return `${serverName}: ${state}${error ? ` (${error})` : ''}. ${retry}`
}
