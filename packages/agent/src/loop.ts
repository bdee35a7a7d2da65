import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { direct, Dispatcher, errorMessage, placesOf, randomUUID } from '@dsh-keel/dsh-common'
import { LoopFactory } from './loop/factory.ts'
import type { AgentOptions } from './types.ts'

export const name = 'agent-loop'
export const inject: string[] = ['agents', 'llm', 'sessions', 'systemPrompt', 'tools']

export interface Config {
  /** How many calls of one reply may run at the same time. */
  maxParallelToolCalls: number
  /** Agents to start with the loop, for other plugins to drive. */
  agents: (AgentOptions & { id: string; cwd?: string })[]
}

export const Config: Schema<Partial<Config>, Config> = Schema.object({
  maxParallelToolCalls: Schema.natural().min(1).default(10),
  agents: Schema.array(
    Schema.object({
      id: Schema.string().required(),
      cwd: Schema.string(),
      provider: Schema.string(),
      model: Schema.string(),
      reasoningEffort: Schema.string(),
      maxTokens: Schema.natural(),
    }),
  ),
})

export function apply(ctx: Context, { maxParallelToolCalls, agents }: Config): void {
  const { systemPrompt } = ctx
  const factory = new LoopFactory(ctx, {
    agents: ctx.agents,
    events: new Dispatcher(ctx),
    llm: direct(ctx.llm),
    sessions: direct(ctx.sessions),
    systemPrompt: direct(systemPrompt),
    tools: direct(ctx.tools),
    maxParallelToolCalls,
  })
  ctx.agents.setFactory(factory)
  ctx.on('launch/stopping', () => factory.disposeAll())
  ctx.effect(() => () => factory.disposeAll(), 'agents')

  // With no agent, as when a prompt is only being shown, these are what a new agent would get.
  const fallback = (): AgentOptions | undefined => ctx.get('agentDefaultModel')?.currentSelection()
  systemPrompt.variable('provider', ({ agent }) => (agent?.options ?? fallback())?.provider)
  systemPrompt.variable('model', ({ agent }) => (agent?.options ?? fallback())?.model)
  systemPrompt.variable('cwd', ({ agent }) => agent?.session.header.cwd ?? placesOf(ctx).cwd)

  const startConfigured = async (): Promise<void> => {
    await ctx.get('keelLaunch')?.ready()
    for (const { id, cwd, ...agentOptions } of agents) {
      await factory.create({ sessionId: `${id}-session-${randomUUID()}`, meta: { cwd }, agentOptions })
    }
  }
  if (agents.length > 0) {
    startConfigured().catch((error) => ctx.logger.error('Could not start a configured agent: %s', errorMessage(error)))
  }
}
