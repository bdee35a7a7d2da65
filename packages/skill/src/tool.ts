import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { clip, didYouMean, direct, HarnessError, onUnwrapped, placesOf, sameJson } from '@dsh-keel/dsh-common'
import { createTextMessage, textOf, type UserMessage } from '@dsh-keel/dsh-llm'
import { trackLastMessage } from '@dsh-keel/dsh-session'
import { defineTool, type ToolDefinition } from '@dsh-keel/dsh-tools'
import { withArguments } from './arguments.ts'
import type { SkillRegistry } from './index.ts'
import { renderSkillContent } from './render.ts'
import { skillNameOf } from './skill-file.ts'
import { isModelInvocable, isUserInvocable, type ResourceBase, type SkillLookup } from './types.ts'

declare module '@dsh-keel/dsh-llm' {
  interface MessageSourceMap {
    'skill-catalog': {
      kind: 'skill-catalog'
      form: 'catalog'
      entries: { name: string; description: string }[]
      update?: true
    }
    'skill-invocation': { kind: 'skill-invocation'; name: string; form: 'instructions' }
  }
}

export const name = 'tool-skill'
export const inject: string[] = ['skills', 'tools']

const MAX_DESCRIPTION_CHARS = 1024
const MENTION = /(?<=^|\s)\/([\w-]+(?::[\w-]+)*)(?=$|[\s.,:;!?])/g

const lastCatalog = trackLastMessage(({ source }) => source.kind === 'skill-catalog')

export function apply(ctx: Context): void {
  const [skills, tools] = [direct(ctx.skills), direct(ctx.tools)]
  ctx.tools.register(skillTool(ctx, skills))
  onUnwrapped(ctx, 'agent/pre-step', async ({ agent, signal }, next) => {
    const decision = await next()
    if (decision.kind !== 'enter') return decision
    const lookup = lookupFor(ctx, agent, signal)
    const catalog = tools.get('skill', agent) ? await catalogMessage(skills, agent, lookup) : []
    const added = [...catalog, ...(await invokedSkills(skills, decision.messages, lookup))]
    return added.length === 0 ? decision : { kind: 'enter', messages: [...decision.messages, ...added] }
  })
}

function lookupFor(ctx: Context, agent: Agent | undefined, signal: AbortSignal): SkillLookup {
  return { cwd: agent?.session.header.cwd ?? placesOf(ctx).cwd, scope: agent, signal }
}

function skillTool(ctx: Context, skills: SkillRegistry): ToolDefinition {
  return defineTool({
    name: 'skill',
    description:
      'Load the instructions of a skill from <available_skills>. Do so before you start a task that one fits.',
    parameters: { name: { type: 'string', required: true, description: 'Its exact name.' } },
    output: {
      schema: {
        type: 'object',
        additionalProperties: false,
        properties: {
          name: { type: 'string', required: true },
          provider: { type: 'string' },
          content: { type: 'string', required: true },
          resourceBase: { type: 'json' },
        },
      },
      render: (_args, skill) => [
        { type: 'text', text: renderSkillContent({ ...skill, resourceBase: skill.resourceBase as ResourceBase }) },
      ],
    },
    presentCall: (args) => ({ card: 'generic', kind: 'read', title: args.name }),
    async execute(args, { agent, signal }) {
      const lookup = lookupFor(ctx, agent, signal)
      const names = (await skills.list(lookup)).filter(isModelInvocable).map((each) => each.name)
      const skill = names.includes(args.name) && (await skills.get(args.name, lookup))
      if (skill)
        return { name: args.name, provider: skill.provider, content: skill.content, resourceBase: skill.resourceBase }
      throw new HarnessError(
        `there is no skill "${args.name}" to load.${didYouMean(args.name, names)}`,
        'UNKNOWN_SKILL',
      )
    },
  })
}

async function catalogMessage(skills: SkillRegistry, agent: Agent, lookup: SkillLookup): Promise<UserMessage[]> {
  const entries = (await skills.list(lookup)).filter(isModelInvocable).map(({ name, description }) => ({
    name,
    description: clip(description.replace(/\s+/g, ' ').toWellFormed(), MAX_DESCRIPTION_CHARS),
  }))
  const shown = lastCatalog(agent.session)?.source
  if (sameJson(entries, shown?.kind === 'skill-catalog' ? shown.entries : [])) return []

  const intro = shown
    ? 'This list replaces the earlier list of skills.'
    : 'Load one of these with the skill tool when it fits the task.'
  const lines = entries.map(({ name, description }) => `- \`${name}\`: ${description.replaceAll('<', '&lt;')}`)
  const text = [
    '<system-reminder>',
    intro,
    '<available_skills>',
    ...lines,
    '</available_skills>',
    '</system-reminder>',
  ].join('\n')
  return [createTextMessage(text, { kind: 'skill-catalog', form: 'catalog', entries, ...(shown && { update: true }) })]
}

/** A person loads a skill by writing `/name`, and what follows is its arguments. Text from anyone else cannot. */
async function invokedSkills(
  skills: SkillRegistry,
  messages: readonly UserMessage[],
  lookup: SkillLookup,
): Promise<UserMessage[]> {
  const typed = messages.filter(({ source }) => source.kind === 'user').map(({ content }) => textOf(content, '\n'))
  const loaded = new Map<string, UserMessage>()
  for (const mention of typed.flatMap((text) => [...text.matchAll(MENTION)])) {
    const name = skillNameOf(mention[1]!)
    const skill = loaded.has(name) ? undefined : await skills.get(name, lookup)
    if (!skill || !isUserInvocable(skill)) continue
    const rest = mention.input.slice(mention.index + mention[0].length).trim()
    // In a skill that was not written for Claude Code, `$1` is more likely part of a shell script.
    const content = withArguments(skill.content, rest, skill.source.startsWith('project-claude'))
    const source = { kind: 'skill-invocation', name, form: 'instructions' } as const
    loaded.set(name, createTextMessage(renderSkillContent({ ...skill, content }), source))
  }
  return [...loaded.values()]
}
