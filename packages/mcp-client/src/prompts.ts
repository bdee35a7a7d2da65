import type { Context } from '@deepseek-ai/cordis'
import type { CommandDefinition } from '@dsh-keel/dsh-commands'
import { HarnessError } from '@dsh-keel/dsh-common'
import { createUserMessage } from '@dsh-keel/dsh-llm'
import type { Prompt } from '@modelcontextprotocol/client'
import type { Config } from './config.ts'
import { renderResult, storeImages } from './content.ts'
import type { Connect } from './tools.ts'

/** A server's prompt as a slash command, which fetches its text and starts a turn with it. */
export function promptCommand(
  ctx: Context,
  connect: Connect,
  config: Config,
  name: string,
  prompt: Prompt,
): CommandDefinition {
  const hint = (prompt.arguments ?? []).map((each) => (each.required ? `<${each.name}>` : `[${each.name}]`)).join(' ')
  return {
    name,
    description: prompt.description ?? prompt.title ?? `A prompt of the MCP server "${config.serverName}"`,
    ...(hint && { input: { hint } }),
    async handler({ agent, rawInput, signal }) {
      const params = { name: prompt.name, arguments: readArguments(prompt, rawInput, `Usage: /${name} ${hint}`.trim()) }
      const connection = await connect()
      const { messages } = await connection.request(signal, (client, options) =>
        client.getPrompt(params, { ...options, timeout: config.toolCallTimeoutMs }),
      )
      const items = messages.flatMap(({ role, content }) =>
        role === 'user' ? content : [{ type: 'text' as const, text: "[The assistant's reply:]" }, content],
      )
      // The words are the server's, so they must not pass for the user's own when a call is reviewed.
      const source = { kind: 'plugin', plugin: 'mcp-client', form: 'prompt', summary: `/${name}` } as const
      agent.followup(createUserMessage({ content: renderResult({ content: await storeImages(ctx, items) }), source }))
      return { kind: 'success' }
    },
  }
}

/** Values come in order or as `name=value`, in quotes if they hold spaces. The last argument takes the rest of the line. */
function readArguments({ arguments: declared = [] }: Prompt, line: string, usage: string): Record<string, string> {
  const values = new Map<string, string>()
  const words = [...line.matchAll(/(?:([\w-]+)=)?(?:"([^"]*)"|'([^']*)'(?!\S)|(\S+))/g)]
  const unnamed = words.filter(([, key, ...forms]) => {
    const isNamed = declared.some(({ name }) => name === key)
    if (isNamed)
      values.set(
        key!,
        forms.find((form) => form !== undefined)!,
      )
    return !isNamed
  })
  const open = declared.filter(({ name }) => !values.has(name))
  if (open.length === 0 && unnamed.length > 0)
    throw new HarnessError(`It did not expect "${unnamed[0]![0]}". ${usage}`, 'USAGE')
  for (const [place, { name, required }] of open.entries()) {
    const own = unnamed.slice(place, place === open.length - 1 ? undefined : place + 1)
    const [whole, key, double, single] = own[0] ?? []
    if (own.length > 1)
      values.set(
        name,
        own.map((word, at) => (at === 0 ? '' : /\s*$/.exec(line.slice(0, word.index))![0]) + word[0]).join(''),
      )
    else if (whole !== undefined) values.set(name, key ? whole : (double ?? single ?? whole))
    else if (required) throw new HarnessError(`It needs <${name}>. ${usage}`, 'USAGE')
  }
  return Object.fromEntries(values)
}
