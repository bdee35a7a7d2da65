// The commands for what a session works with: its jobs, MCP servers and folders.
import { resolve } from 'node:path'
import { count, didYouMean, HarnessError, isInside, placesOf, usageError } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import type {} from '@dsh-keel/dsh-jobs'
import { createTextMessage } from '@dsh-keel/dsh-llm'
import type { ServerStatus } from '@dsh-keel/dsh-mcp-client'
import { isFolder, realPath } from '@dsh-keel/dsh-sandbox/paths'
import { formatDuration } from '@dsh-keel/dsh-session-view'
import { plainText, renderOutput } from '@dsh-keel/dsh-styled-text'
import type { BuiltIn } from './types.ts'

const JOB_LINES = 30
const STOP_WAIT_MS = 5000

export const jobs: BuiltIn = {
  name: 'jobs',
  description: 'List the background jobs, show the output of one, or stop it',
  input: { hint: '[ID | stop ID | stop all]' },
  async run({ ctx, chat: { agent }, signal }, argument) {
    const registry = ctx.get('jobs')
    const all = registry?.list(agent) ?? []
    const running = all.filter(({ finishedAt }) => finishedAt === undefined)
    if (!argument) {
      const rows = all.map(({ id, label, status, detail, startedAt, finishedAt = Date.now() }) => {
        return `${id}  ${[status, detail, formatDuration(finishedAt - startedAt)].filter(Boolean).join(', ')}  ${label}`
      })
      const hint = running.length > 0 ? ['"/jobs ID" shows the output of one, and "/jobs stop ID" stops it.'] : []
      return [...rows, ...hint].join('\n') || 'This session has no background jobs.'
    }

    const [, stops, id] = /^(stop\s+|kill\s+)?(\S+)$/.exec(argument) ?? []
    if (!id || id === 'stop') throw usageError('Use /jobs, /jobs ID, /jobs stop ID or /jobs stop all.')
    if (!(stops && id === 'all') && !all.some((job) => job.id === id))
      throw usageError(`There is no job "${id}". /jobs lists them.`)
    if (!stops) {
      const lines = renderOutput(registry!.peek(id, agent)).slice(-JOB_LINES)
      return lines.map(plainText).join('\n') || `${id} has printed nothing.`
    }
    const chosen = running.filter((job) => id === 'all' || job.id === id)
    if (chosen.length === 0) return id === 'all' ? 'No job is running.' : `${id} has already ended.`
    for (const job of chosen) registry!.kill(job.id, agent, 'the user stopped it')
    await Promise.all(chosen.map((job) => registry!.wait(job.id, STOP_WAIT_MS, agent, signal)))
    const names = chosen.map((job) => `${job.id} (${job.label})`).join(', ')
    agent.inject(createTextMessage(`The user stopped ${names}.`, { kind: 'plugin', plugin: 'jobs', form: 'notice' }))
    return `Stopped ${names}.`
  },
}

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
    // A path may come from completion with @, or from dragging a folder in, which quotes it or escapes its spaces.
    const bare = typed.replace(/^@?(?:(["'])(.*)\1|(.*))$/s, '$2$3').replaceAll('\\ ', ' ')
    const folder = realPath(resolve(policy.workspaceRoot, expandTilde(bare, placesOf(ctx).userHome)))
    if (!isFolder(folder)) throw usageError(`/add-dir takes a folder that exists, and ${folder} is not one.`)
    if (isInside(policy.workspaceRoot, folder)) return `${folder} is in the workspace already.`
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
