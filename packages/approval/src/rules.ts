import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import { placesOf, rejectUnknownSettings, snapshotJson } from '@dsh-keel/dsh-common'
import type { Session } from '@dsh-keel/dsh-session'
import type { ToolExecution } from '@dsh-keel/dsh-tools'
import { checkNames, parseRule } from './rules/parse.ts'
import type { Folders } from './rules/paths.ts'
import { firstMatch, type Rule, type RuleAction } from './rules/rule.ts'
import { checkAfterBoot } from './settings.ts'
import type {} from './types.ts'

declare module '@dsh-keel/dsh-session' {
  interface SessionEventMap {
    /** A rule matched a call. `rule` is its place in the list, from 1. */
    'approval/rule': { callId: string; toolName: string; rule: number; action: RuleAction; reason?: string }
  }
}

export const name = 'tool-rules'
export const inject: string[] = ['tools']

export interface Config {
  /** Rules that deny, ask about or allow tool calls. The first that matches decides. */
  rules?: unknown[]
}

// The rules are checked by `parseRule`, whose messages give the rule's number and the nearest name.
export const Config: Schema<Config> = Schema.object({ rules: Schema.array(Schema.any()) })

/** Allows, asks about or denies each call by the first rule that matches it. */
export function apply(ctx: Context, config: Config): void {
  rejectUnknownSettings(name, config, Config)
  const rules = (config.rules ?? []).map((rule, index) => parseRule(rule, index + 1))
  if (rules.length === 0) return

  checkAfterBoot(ctx, () => {
    const schemas = ctx.tools.schemas()
    for (const warning of rules.flatMap((rule) => checkNames(rule, schemas))) ctx.logger.warn('%s', warning)
  })
  enforce(ctx, rules)

  ctx.on('approval/screen', ({ agent, toolName, arguments: args, escalation }, next) => {
    if (escalation === undefined) return next()
    const rule = firstMatch(rules, { name: toolName, arguments: args, ...foldersOf(ctx, agent) })
    return rule?.escalate.includes(escalation) ? 'allowed-once' : next()
  })
}

/** The rule that decides a call. */
interface Match {
  readonly rule: Rule | undefined
  /** The arguments that it was found for. */
  readonly args: unknown
  /** Where the log stood then. */
  readonly seq: number
}

function enforce(ctx: Context, rules: readonly Rule[]): void {
  const matches = new WeakMap<ToolExecution, Match>()
  /** A plugin may replace the arguments along the way. They are then judged again, and the stricter rule decides. */
  const match = (exec: ToolExecution): Match => {
    const { agent, callId, name: toolName } = exec
    const earlier = matches.get(exec)
    if (earlier && earlier.args === exec.arguments) return earlier
    const args = snapshotJson(exec.arguments)
    const rule = firstMatch(rules, { name: toolName, arguments: args, ...foldersOf(ctx, agent) })
    if (earlier && strictnessOf(rule) <= strictnessOf(earlier.rule)) return earlier

    const found = { rule, args, seq: agent?.session.seq ?? 0 }
    matches.set(exec, found)
    if (rule) {
      const { number, action, reason } = rule
      agent?.session.append('approval/rule', { callId, toolName, rule: number, action, reason })
    }
    return found
  }

  ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      const { rule: first } = match(exec)
      if (first?.action === 'deny') return { kind: 'deny', reason: denial(exec, first) }
      // An allow only skips the later rules. Other plugins may still ask or deny.
      const decision = await next()
      const { rule } = match(exec)
      if (rule?.action === 'deny') return { kind: 'deny', reason: denial(exec, rule) }
      if (rule?.action !== 'ask') return decision
      const reason = rule.reason ?? `rule ${rule.number} asks first`
      if (decision.kind === 'ask') return { kind: 'ask', reason: [reason, decision.reason].filter(Boolean).join('; ') }
      return decision.kind === 'allow' ? { kind: 'ask', reason } : decision
    },
    { prepend: true },
  )

  // An earlier listener could skip the one above or overrule it, so a guard checks again. Guards have the last word.
  ctx.tools.guard((exec) => {
    const { rule, seq } = match(exec)
    if (rule?.action === 'deny') return denial(exec, rule)
    if (rule?.action !== 'ask' || (exec.agent && wasApproved(exec.agent.session, exec.callId, seq))) return undefined
    return `tool "${exec.name}" needs approval by rule ${rule.number}, and a plugin let it pass without asking`
  })
}

function strictnessOf(rule: Rule | undefined): number {
  return { allow: 0, ask: 1, deny: 2 }[rule?.action ?? 'allow']
}

function denial({ name: toolName }: ToolExecution, { number, reason }: Rule): string {
  return `this ${toolName} call is denied by the user's rule ${number}${reason ? `: ${reason}` : ''}`
}

function wasApproved(session: Session, callId: string, sinceSeq: number): boolean {
  const events = session.snapshotEvents(sinceSeq)
  const asked = new Set(
    events.flatMap((e) => (e.type === 'approval/asked' && e.data.callId === callId ? e.data.id : [])),
  )
  return events.some((e) => e.type === 'approval/decided' && asked.has(e.data.id) && e.data.outcome === 'allowed-once')
}

function foldersOf(ctx: Context, agent: Agent | undefined): Folders {
  const { cwd, userHome } = placesOf(ctx)
  return { cwd: agent?.session.header.cwd ?? cwd, userHome }
}
