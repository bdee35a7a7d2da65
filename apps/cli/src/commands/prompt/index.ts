import { align, defineAction, FRONT_END_FLAGS, report, type Command } from '@dsh-keel/dsh-command-line'
import { HarnessError, onAbort, startTimer } from '@dsh-keel/dsh-common'
import type { Cli } from '../../cli.ts'
import { rehearse, requireService } from '@dsh-keel/dsh-host/rehearsal'
import { assembleFirstRequest, type Part } from './parts.ts'

export const command: Command<Cli> = defineAction({
  help: `Shows what a new agent in this folder would send besides the task: the system prompt, runtime context,
instructions and tool schemas, each with its plugin, and then the estimated tokens of each plugin.
It calls no model and keeps no session.`,
  flags: { summary: { help: 'Only the table of tokens' }, preset: FRONT_END_FLAGS.preset },
  run: (cli, { flags }) => showPrompt(cli, flags),
})

const ASSEMBLY_TIMEOUT_MS = 30_000

interface PluginCost {
  plugin: string
  promptTokens: number
  toolTokens: number
  tokens: number
}

function showPrompt(cli: Cli, options: { summary?: boolean; preset?: string }): Promise<number> {
  return rehearse(cli, options.preset, async (ctx, agent) => {
    requireService(ctx, 'systemPrompt', 'system-prompt')
    const request = await assembleFirstRequest(ctx, agent, deadline(cli.signal))
    const plugins = costsOf(request.parts)
    const totalTokens = plugins.reduce((sum, { tokens }) => sum + tokens, 0)
    const table = align([
      ['PLUGIN', 'PROMPT', 'TOOLS', 'TOKENS'],
      ...plugins.map((cost) => [cost.plugin, cost.promptTokens, cost.toolTokens, cost.tokens].map(String)),
      ['Estimated total', '', '', String(totalTokens)],
    ])
    if (options.summary) report(cli, { plugins, totalTokens }, table)
    else report(cli, { ...request, plugins, totalTokens }, [...request.parts.flatMap(partLines), ...table])
    return 0
  })
}

function deadline(shutdown: AbortSignal): AbortSignal {
  const controller = new AbortController()
  const late = new HarnessError(`A plugin's listener did not answer in ${ASSEMBLY_TIMEOUT_MS / 1000} s.`, 'TIMEOUT')
  const stopTimer = startTimer(ASSEMBLY_TIMEOUT_MS, () => controller.abort(late))
  onAbort(shutdown, () => {
    stopTimer()
    controller.abort(shutdown.reason)
  })
  return controller.signal
}

/** The dearest first. */
function costsOf(parts: readonly Part[]): PluginCost[] {
  const costs = new Map<string, PluginCost>()
  for (const { kind, plugin, tokens } of parts) {
    const cost = costs.get(plugin) ?? { plugin, promptTokens: 0, toolTokens: 0, tokens: 0 }
    cost[kind === 'tool' ? 'toolTokens' : 'promptTokens'] += tokens
    cost.tokens += tokens
    costs.set(plugin, cost)
  }
  return [...costs.values()].sort((a, b) => b.tokens - a.tokens)
}

function partLines({ kind, name, plugin, tokens, text }: Part): string[] {
  return [`== ${kind} ${name} (${plugin}, ${tokens} tokens)`, text, '']
}
