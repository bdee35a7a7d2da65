import { join, relative } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import { errorMessage } from '@dsh-keel/dsh-common'
import { dshHomeDisplay, resolveDshHome } from '@dsh-keel/dsh-common/home-paths'
import { createTextMessage, textOf } from '@dsh-keel/dsh-llm'
import { trackLastMessage } from '@dsh-keel/dsh-session'
import { foldersFromRoot, readForModel } from './project-files.ts'

export const name = 'agent-instructions'

export interface Config {
  /** The most that is sent of each file. */
  maxBytes: number
}

export const Config: Schema<Partial<Config>, Config> = Schema.object({ maxBytes: Schema.natural().default(65_536) })

const FILE_NAME = 'AGENTS.md'
const INTRO =
  'Follow these instructions from AGENTS.md files. Where they disagree, a later file wins, and the user above all.'
const WITHDRAWN = 'The earlier instructions from AGENTS.md files no longer apply.'

const lastInstructions = trackLastMessage(({ source }) => source.kind === 'plugin' && source.plugin === name)

/** Reads the files at the start of each turn, and sends them when the history does not hold their present text. */
export function apply(ctx: Context, { maxBytes }: Config): void {
  const current = new WeakMap<Agent, string>()
  const warned = new Set<string>()
  const warn = (message: string): void => {
    if (!warned.has(message)) ctx.logger.warn('%s', message)
    warned.add(message)
  }

  ctx.on('agent/pre-step', async ({ agent, step }, next) => {
    const decision = await next()
    if (decision.kind !== 'enter') return decision
    if (step === 1 || !current.has(agent))
      current.set(agent, gather(ctx, agent.session.header.cwd ?? process.cwd(), maxBytes, warn))

    const sent = textOf(lastInstructions(agent.session)?.content ?? [])
    const text = current.get(agent) || (sent && WITHDRAWN)
    if (text === sent) return decision
    const message = createTextMessage(text, { kind: 'plugin', plugin: name, form: 'instructions' })
    return { kind: 'enter', messages: [message, ...decision.messages] }
  })
}

function gather(ctx: Context, cwd: string, maxBytes: number, warn: (message: string) => void): string {
  const home = resolveDshHome()
  const labels = new Map([[join(home, FILE_NAME), `${dshHomeDisplay(home)}/${FILE_NAME}`]])
  for (const folder of foldersFromRoot(cwd)) labels.set(join(folder, FILE_NAME), join(relative(cwd, folder), FILE_NAME))

  const sections = [...labels].flatMap(([path, label]) => {
    try {
      const bytes = Buffer.from(readForModel(ctx, path)?.trim() ?? '')
      if (bytes.length > maxBytes)
        warn(`Only the first ${maxBytes} bytes of ${path} are sent. See maxBytes of the row ${name}.`)
      // In streaming mode the decoder holds back a character that the cut has split.
      const text = new TextDecoder().decode(bytes.subarray(0, maxBytes), { stream: true })
      return text ? `<instructions file=${JSON.stringify(label)}>\n${text}\n</instructions>` : []
    } catch (error) {
      warn(`${path} is left out: ${errorMessage(error)}`)
      return []
    }
  })
  return sections.length === 0 ? '' : [INTRO, ...sections].join('\n\n')
}
