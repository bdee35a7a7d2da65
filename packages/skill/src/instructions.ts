import { existsSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import { isInside, isRecord, onUnwrapped, placesOf } from '@dsh-keel/dsh-common'
import { createTextMessage, textOf, type UserMessage } from '@dsh-keel/dsh-llm'
import { trackLastMessage } from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-tools'
import { instructionsIn, type InstructionFile } from './instruction-files.ts'
import { foldersFromRoot } from './project-files.ts'

export { INSTRUCTION_FILE_NAMES, instructionsIn } from './instruction-files.ts'

export const name = 'agent-instructions'

export interface Config {
  /** The most that is sent of each file. */
  maxBytes: number
}

export const Config: Schema<Partial<Config>, Config> = Schema.object({ maxBytes: Schema.natural().default(65_536) })

const INTRO =
  'Follow these instructions from AGENTS.md files. Where they disagree, a later file wins, and the user above all.'
const WITHDRAWN = 'The earlier instructions from AGENTS.md files no longer apply.'
const SUBFOLDER_INTRO = 'For work in the folder '
/** The arguments by which tools say where they work. */
const PATH_ARGUMENTS = ['file_path', 'path', 'workdir']

/** One message of instructions, which is sent again when its text changes or has been compacted away. */
interface Notice {
  text: string
  lastSent: ReturnType<typeof trackLastMessage>
}

/** What one agent is to be told. */
interface Briefing {
  /** By folder. The entry for the working folder covers the home and the folders above it too. */
  readonly notices: Map<string, Notice>
  /** The other folders of the project that its tools have worked in, and whether each has been read in this turn. */
  readonly visited: Map<string, boolean>
  readonly seen: Set<string>
}

/** Reads the files at the start of each turn, and a subfolder's once a tool has worked there. */
export function apply(ctx: Context, { maxBytes }: Config): void {
  const briefings = new WeakMap<Agent, Briefing>()
  const warned = new Set<string>()
  const warn = (message: string): void => {
    if (!warned.has(message)) ctx.logger.warn('%s', message)
    warned.add(message)
  }
  const cwdOf = (agent: Agent): string => agent.session.header.cwd ?? placesOf(ctx).cwd

  const render = (intro: string, files: InstructionFile[], cwd: string): string => {
    const { home, userHome } = placesOf(ctx)
    const homeLabel = home === join(userHome, '.dsh') ? '~/.dsh' : '$DSH_HOME'
    const sections = files.map(({ path, text }) => {
      const label = dirname(path) === home ? join(homeLabel, relative(home, path)) : relative(cwd, path)
      const bytes = Buffer.from(text)
      if (bytes.length > maxBytes) {
        warn(`Only the first ${maxBytes} bytes of ${path} are sent. See maxBytes of the row ${name}.`)
      }
      // In streaming mode the decoder holds back a character that the cut has split.
      const sent = new TextDecoder().decode(bytes.subarray(0, maxBytes), { stream: true })
      return `<instructions file=${JSON.stringify(label)}>\n${sent}\n</instructions>`
    })
    return sections.length === 0 ? '' : [intro, ...sections].join('\n\n')
  }

  const refresh = ({ notices, visited, seen }: Briefing, agent: Agent, isNewTurn: boolean): void => {
    if (!isNewTurn && ![...visited.values()].includes(false)) return
    const cwd = cwdOf(agent)
    const folders = foldersFromRoot(cwd)
    const read = (folder: string): InstructionFile[] =>
      instructionsIn(ctx, folder, { root: folders[0], session: agent.session, seen, warn })
    if (isNewTurn) {
      seen.clear()
      const own = instructionsIn(ctx, placesOf(ctx).home, { root: undefined, seen, warn })
      const lastSent = notices.get(cwd)?.lastSent ?? trackInstructions((text) => !text.startsWith(SUBFOLDER_INTRO))
      notices.set(cwd, { text: render(INTRO, [...own, ...folders.flatMap(read)], cwd), lastSent })
    }
    for (const [folder, isRead] of visited) {
      if (isRead && !isNewTurn) continue
      visited.set(folder, true)
      const intro = `${SUBFOLDER_INTRO}${JSON.stringify(relative(cwd, folder))}, `
      const text = render(`${intro}these instructions apply as well.`, read(folder), cwd)
      const known = notices.get(folder)
      if (known) known.text = text || `${intro}the earlier instructions no longer apply.`
      else if (text) notices.set(folder, { text, lastSent: trackInstructions((sent) => sent.startsWith(intro)) })
    }
  }

  onUnwrapped(ctx, 'agent/pre-step', async ({ agent, step }, next) => {
    const decision = await next()
    if (decision.kind !== 'enter') return decision
    const briefing = briefings.get(agent) ?? { notices: new Map(), visited: new Map(), seen: new Set() }
    refresh(briefing, agent, step === 1 || !briefings.has(agent))
    briefings.set(agent, briefing)
    const messages = [...briefing.notices.values()].flatMap((notice) => messageIfDue(notice, agent))
    return messages.length === 0 ? decision : { kind: 'enter', messages: [...messages, ...decision.messages] }
  })

  onUnwrapped(ctx, 'tools/result', ({ agent, arguments: args }, result) => {
    const visited = agent && briefings.get(agent as Agent)?.visited
    if (!visited || result.isError || !isRecord(args)) return
    const cwd = cwdOf(agent as Agent)
    for (const given of PATH_ARGUMENTS.map((key) => args[key])) {
      if (typeof given !== 'string' || visited.has(resolve(cwd, given))) continue
      const [root] = foldersFromRoot(cwd)
      const chain: string[] = []
      for (let at = resolve(cwd, given); isInside(root, at) && !isInside(at, cwd); at = dirname(at)) chain.unshift(at)
      // With the final slash, a file does not count as existing.
      for (const folder of chain) if (!visited.has(folder) && existsSync(`${folder}/`)) visited.set(folder, false)
    }
  })
}

function trackInstructions(matches: (text: string) => boolean): Notice['lastSent'] {
  return trackLastMessage(
    ({ source, content }) => source.kind === 'plugin' && source.plugin === name && matches(textOf(content)),
  )
}

function messageIfDue({ text, lastSent }: Notice, { session }: Agent): UserMessage[] {
  const sent = textOf(lastSent(session)?.content ?? [])
  const due = text || (sent && WITHDRAWN)
  return due === sent ? [] : [createTextMessage(due, { kind: 'plugin', plugin: name, form: 'instructions' })]
}
