import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import { HarnessError, onUnwrapped, serviceOnDemand } from '@dsh-keel/dsh-common'
import { textOf } from '@dsh-keel/dsh-llm'
import type {} from '@dsh-keel/dsh-system-prompt'
import { defineTool, type ToolDefinition } from '@dsh-keel/dsh-tools'
import { BackgroundChildren, missingReports, type Child } from './background.ts'
import type {} from './presets.ts'
import type { SubagentRun } from './runtime/index.ts'
import { reportSpending } from './spending.ts'

export const name = 'tool-subagent'
export const inject: string[] = ['tools', 'agents', 'systemPrompt']

export interface Config {
  /** How many levels of subagents there may be below a session. */
  maxDepth: number
  /** How many subagents may run in the background at once. */
  maxBackground: number
}

export const Config: Schema<Partial<Config>, Config> = Schema.object({
  maxDepth: Schema.natural().default(3),
  maxBackground: Schema.natural().default(16),
})

export function apply(ctx: Context, { maxDepth, maxBackground }: Config): void {
  reportSpending(ctx)
  const subagents = () => serviceOnDemand(ctx, 'subagents', () => import('./runtime/index.ts'))
  const backgrounds = new Map<Agent, BackgroundChildren>()
  ctx.on('agent/disposed', ({ agent }) => void backgrounds.delete(agent))
  ctx.effect(() => () => backgrounds.forEach((children) => children.cancelAll()), 'background subagents')

  onUnwrapped(ctx, 'agent/pre-step', async ({ agent, step }, next) => {
    const decision = await next()
    if (step > 1 || decision?.kind !== 'enter') return decision
    return { kind: 'enter', messages: [...missingReports(agent.session, decision.messages), ...decision.messages] }
  })

  const checkPreset = (preset: string | undefined): void => {
    if (preset === undefined || preset === 'standard' || ctx.get('agentPresets')?.get(preset)) return
    throw new HarnessError('no agent presets are defined; leave out "preset"', 'UNKNOWN_PRESET')
  }

  const delegation = (name: string, fork: boolean, description: string): ToolDefinition =>
    defineTool({
      name,
      description,
      parameters: {
        description: { type: 'string', required: true, description: 'A label of a few words.' },
        prompt: { type: 'string', required: true, description: 'The task, and what the answer should hold.' },
        run_in_background: {
          type: 'boolean',
          description: `Go on working, and get the answer as a message. Default: ${!fork}.`,
        },
        preset: { type: 'string', description: 'An agent preset, if the system prompt lists any. Default: your own.' },
      },
      output: {
        schema: {
          type: 'object',
          additionalProperties: false,
          properties: { text: { type: 'string', required: true }, backgroundSubagent: { type: 'string' } },
        },
        render: (_args, { text }) => [{ type: 'text', text }],
        presentationMeta: (_args, { text: _text, ...meta }) => meta,
      },
      // The budget bounds a child, as it does its parent.
      timeoutMs: Infinity,
      isConcurrencySafe: () => true,
      // The child's own calls are what may change them.
      changesFiles: false,
      presentCall: (args) => ({ card: 'generic', title: args.description, rawInput: args.prompt }),
      async execute({ description: label, prompt, preset, run_in_background: background = !fork }, { agent, signal }) {
        if (!agent) throw new HarnessError(`${name} can be called only by an agent`, 'NO_AGENT')
        if (agent.session.header.delegationDepth >= maxDepth) {
          throw new HarnessError(
            `delegation is limited to a depth of ${maxDepth}; do this task yourself`,
            'SUBAGENT_DEPTH',
          )
        }
        checkPreset(preset)
        const request = { prompt: [{ type: 'text', text: prompt } as const], parent: agent, label, preset }
        const startChild = async (cancel: AbortSignal): Promise<Child> => {
          const run = await (await subagents()).start(fork ? 'fork' : 'spawn', { ...request, signal: cancel })
          return { id: run.id, answer: answerOf(run) }
        }
        if (!background) return { text: await (await startChild(signal)).answer }

        if (!backgrounds.has(agent)) backgrounds.set(agent, new BackgroundChildren(agent))
        const children = backgrounds.get(agent)!
        if (children.size >= maxBackground) {
          throw new HarnessError(`${maxBackground} subagents are running; wait for one to report`, 'SUBAGENT_LIMIT')
        }
        const id = await children.start(label, startChild)
        const advice = 'Its answer will come as a message; to wait for it, reply without calling a tool.'
        return { text: `Started subagent ${id}. ${advice}`, backgroundSubagent: id }
      },
    })

  ctx.tools.register(
    delegation(
      'subagent',
      false,
      'Hand a self-contained task to a new agent. It knows nothing of this conversation, and shares your files.',
    ),
  )
  ctx.tools.register(
    delegation(
      'subagent_fork',
      true,
      'Hand a task to a copy of yourself that knows this conversation. Only its answer is added to yours.',
    ),
  )

  ctx.inject(['agentPresets'], ({ agentPresets, systemPrompt }) => {
    const presets = agentPresets.list().filter((preset) => preset.name !== 'standard')
    if (presets.length === 0) return
    const text = `Presets for subagents:\n${presets.map((preset) => `- ${preset.name}: ${preset.description ?? ''}`).join('\n')}`
    systemPrompt.section({ name: 'tool:subagent', order: 170, tool: 'subagent', text, interpolate: false })
  })
}

async function answerOf(run: SubagentRun): Promise<string> {
  const { output, stopReason, diagnostic = stopReason } = await run.result.finally(() => run.dispose())
  const text = textOf(output)
  if (stopReason === 'completed') return text || '(no answer)'
  const message = `the subagent did not finish: ${diagnostic}${text && `\nIts last message:\n${text}`}`
  throw new HarnessError(message, 'SUBAGENT_FAILED')
}
