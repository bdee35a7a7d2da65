// `dsh mcp`.
import { existsSync, statSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { defineAction, report, type Command, type CommandContext } from '@dsh-keel/dsh-command-line'
import { count, didYouMean, errorMessage, isRecord, usageError, withFileLock } from '@dsh-keel/dsh-common'
import { openBrowser } from '@dsh-keel/dsh-subprocess/browser'
import { SERVER_NAME, type Config } from './config.ts'
import { logIn } from './login.ts'
import { forgetLogin, writePrivate } from './oauth.ts'
import { savedServersFile } from './saved.ts'
import { readServersFile, toConfig } from './servers.ts'
import { serverStatuses } from './status.ts'

/** Reads each `NAME=VALUE`, or `Name: value`. The message does not repeat the text, which may be a secret. */
function pairs(
  given: readonly string[] | undefined,
  separator: string,
  usage: string,
): Record<string, string> | undefined {
  const entries = given?.map((text) => {
    const at = text.indexOf(separator)
    if (at < 1) throw usageError(`Write ${usage}.`)
    return [text.slice(0, at).trim(), separator === ':' ? text.slice(at + 1).trim() : text.slice(at + 1)]
  })
  return entries && Object.fromEntries(entries)
}

async function editSaved<T>(file: string, edit: (servers: Record<string, unknown>) => T): Promise<T> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 })
  return withFileLock(file, async () => {
    const saved = await readServersFile(file)
    const result = edit(saved.mcpServers)
    await writePrivate(file, saved)
    return result
  })
}

const urlOf = (entry: unknown): unknown => (isRecord(entry) ? entry.url : undefined)

const add = defineAction({
  help: 'Save a server: NAME URL, or NAME -- COMMAND ARGS',
  words: 'NAME TARGET...',
  needs: 'a name, and a URL or a command',
  flags: {
    env: { value: 'NAME=VALUE', repeat: 'all', help: 'Give the command a variable' },
    header: { value: '"NAME: VALUE"', repeat: 'all', help: 'Send a header to the URL' },
    transport: {
      value: 'KIND',
      choices: ['stdio', 'http', 'sse'],
      help: 'stdio, http or sse, if the target does not tell',
    },
    clientId: { value: 'ID', help: 'The OAuth client, if the server does not register one' },
    callbackPort: { value: 'PORT', number: 'whole', help: 'The port that this OAuth client returns to' },
  },
  async run(cli, { words: [name = '', target, ...args], flags }) {
    if (!SERVER_NAME.test(name))
      throw usageError(`The name "${name}" must be up to 32 letters, digits, _ or -. Write: dsh mcp add NAME URL`)
    if (!target) throw usageError(`Give a URL or a command, as in: dsh mcp add ${name} -- npx -y some-server`)
    const { clientId, callbackPort, transport: type = /^https?:\/\//i.test(target) ? 'http' : 'stdio' } = flags
    const entry = {
      type,
      // Sessions start in many folders, so a relative path must mean the same in each.
      [type === 'stdio' ? 'command' : 'url']: type === 'stdio' ? anchor(cli, target) : target,
      args: args.length > 0 ? args.map((arg) => anchor(cli, arg)) : undefined,
      env: pairs(flags.env, '=', '--env NAME=VALUE'),
      headers: pairs(flags.header, ':', '--header "Name: value"'),
      oauth: clientId || callbackPort ? { clientId, callbackPort } : undefined,
    }
    toConfig(name, entry)
    const file = savedServersFile(cli.places.home)
    await editSaved(file, (servers) => {
      if (Object.hasOwn(servers, name))
        throw usageError(`There is already a server "${name}". To replace it, first run: dsh mcp remove ${name}`)
      servers[name] = entry
    })
    report(cli, { added: name, file }, [`Added ${name} to ${file}. "dsh mcp list" checks that it works.`])
    return 0
  },
})

/** Makes a word absolute if it is the relative path of a file here. A folder such as `.` goes on meaning each session's. */
function anchor(cli: CommandContext, word: string): string {
  const path = resolve(cli.places.cwd, word)
  return /[./]/.test(word) && existsSync(path) && statSync(path).isFile() ? path : word
}

const list = defineAction({
  help: 'Start each server, and show what it offers',
  aliases: ['ls'],
  async run(cli) {
    // A run goes on without an entry that it cannot read. This command is for finding such faults, so it stops.
    const { mcpServers } = await readServersFile(savedServersFile(cli.places.home))
    for (const [name, entry] of Object.entries(mcpServers)) {
      if (!isRecord(entry) || entry.disabled !== true) toConfig(name, entry, { env: cli.places.env })
    }
    const servers = serverStatuses((await cli.boot()).ctx).map(
      ({ config, state, error, protocolVersion, tools, prompts }) => {
        // Arguments and a query may hold a key.
        const target = config.command ?? config.url!.replace(/[?#].*/, '')
        return {
          name: config.serverName,
          transport: config.transport,
          target,
          state,
          error,
          protocolVersion,
          tools,
          prompts,
        }
      },
    )
    const width = Math.max(...servers.map(({ name }) => name.length))
    const lines = servers.map(({ name, target, state, protocolVersion, tools, prompts }) => {
      const offer = ` (${protocolVersion}), ${count(tools.length, 'tool')}, ${count(prompts.length, 'prompt')}`
      return `${name.padEnd(width)}  ${target}  ${state}${state === 'connected' ? offer : ''}`
    })
    report(cli, servers, lines.length > 0 ? lines : ['There are no MCP servers. Add one with "dsh mcp add".'])
    return servers.every(({ state }) => state === 'connected') ? 0 : 1
  },
})

const remove = defineAction({
  help: 'Remove a saved server, and forget its sign-in',
  words: 'NAME',
  needs: 'the name of a server',
  aliases: ['rm'],
  async run(cli, { words: [name = ''] }) {
    const { home, env } = cli.places
    const file = savedServersFile(home)
    const url = await editSaved(file, (servers) => {
      if (!Object.hasOwn(servers, name)) {
        const hint = didYouMean(name, Object.keys(servers)) || ' If it is a row of a patch, remove it there.'
        throw usageError(`No server "${name}" is saved in ${file}.${hint}`)
      }
      const own = urlOf(servers[name])
      delete servers[name]
      return Object.values(servers).map(urlOf).includes(own) ? undefined : own
    })
    if (url) {
      try {
        await forgetLogin(home, toConfig(name, { url }, { env }).url!)
      } catch (error) {
        cli.say(`warning: Its sign-in, if it has one, is kept. ${errorMessage(error)}`)
      }
    }
    report(cli, { removed: name }, [`Removed ${name}`])
    return 0
  },
})

/** A saved server, or else one that a patch or a plugin mounts. */
async function findRemote(cli: CommandContext, name: string): Promise<Config> {
  const { mcpServers } = await readServersFile(savedServersFile(cli.places.home))
  const configs = Object.hasOwn(mcpServers, name)
    ? [toConfig(name, mcpServers[name], { env: cli.places.env })]
    : serverStatuses((await cli.boot()).ctx).map(({ config }) => config)
  const config = configs.find(({ serverName }) => serverName === name)
  if (!config)
    throw usageError(
      `There is no MCP server "${name}".${didYouMean(
        name,
        configs.map(({ serverName }) => serverName),
      )}`,
    )
  if (!config.url)
    throw usageError(`MCP server "${name}" is a command, which has no sign-in. Give it its key with --env.`)
  return config
}

const login = defineAction({
  help: 'Sign in to a server in the browser',
  words: 'NAME',
  needs: 'the name of a server',
  flags: { scope: { value: 'SCOPES', help: 'Also ask for these OAuth scopes' } },
  async run(cli, { words: [name = ''], flags: { scope } }) {
    const show = (url: string): void => {
      cli.say(`Sign in at ${url}`)
      void openBrowser(url, cli.places.env, cli.say)
    }
    await logIn(await findRemote(cli, name), { ...cli.places, signal: cli.signal, scope, show })
    report(cli, { signedIn: name }, [`Signed in to ${name}`])
    return 0
  },
})

const logout = defineAction({
  help: 'Forget the sign-in to a server',
  words: 'NAME',
  needs: 'the name of a server',
  async run(cli, { words: [name = ''] }) {
    await forgetLogin(cli.places.home, (await findRemote(cli, name)).url!)
    report(cli, { signedOut: name }, [`Signed out of ${name}`])
    return 0
  },
})

export const command: Command = { defaultAction: 'list', actions: { add, list, remove, login, logout } }
