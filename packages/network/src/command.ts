import type { Context } from '@deepseek-ai/cordis'
import type { CommandInvocation, CommandResult } from '@dsh-keel/dsh-commands'
import { parseHostPattern } from './hosts.ts'

/** `/allow-host HOST[:PORT] [always]` does in a chat what the flag does at the start. */
export async function allowHost(ctx: Context, { agent, rawInput }: CommandInvocation): Promise<CommandResult> {
  const [value, ...rest] = rawInput.trim().split(/\s+/)
  const always = rest.join() === 'always'
  if (!value || (rest.length > 0 && !always)) return { kind: 'error', text: 'Use /allow-host HOST[:PORT] [always].' }
  parseHostPattern(value)
  const policy = ctx.sandboxPolicy.resolve({ session: agent.session })
  await ctx.keelGrants.add(policy, { kind: 'host', value }, always ? 'project' : 'session')
  return { kind: 'success', text: `Commands may reach ${value} ${always ? 'in this project' : 'for this session'}.` }
}
