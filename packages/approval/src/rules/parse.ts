import Schema from '@deepseek-ai/schemastery'
import { didYouMean, isRecord, rejectUnknownSettings } from '@dsh-keel/dsh-common'
import { ESCALATION_TARGETS } from '@dsh-keel/dsh-sandbox'
import { invalidConfig, suggest } from '../settings.ts'
import { kindOfArgument, type Rule, type RuleAction } from './rule.ts'
import { scanShell } from './shell.ts'

const any = Schema.any()
const KEYS = Schema.object({ action: any, tool: any, args: any, escalate: any, reason: any })
const ACTIONS = ['allow', 'ask', 'deny']
const ESCALATIONS = ['network', ...ESCALATION_TARGETS]

/** @throws HarnessError `INVALID_CONFIG` for anything that would make a rule mean less than it says. */
export function parseRule(given: unknown, number: number): Rule {
  const place = `Rule ${number}`
  if (!isRecord(given)) throw invalidConfig(`${place} must be a mapping, such as { action: deny, tool: bash }.`)
  rejectUnknownSettings(place, given, KEYS)
  const { action, tool, args = {}, escalate, reason } = given
  if (action === undefined) throw invalidConfig(`${place} needs an action: allow, ask or deny.`)
  if (tool === undefined) throw invalidConfig(`${place} needs a tool. Write '*' for all of them.`)
  if (!isRecord(args)) throw invalidConfig(`${place}: args must map argument names to patterns.`)
  if (reason !== undefined && typeof reason !== 'string') throw invalidConfig(`${place}: reason must be text.`)

  const rule: Rule = {
    number,
    action: oneOf(ACTIONS, action, `${place}: action`) as RuleAction,
    tools: patterns(tool, `${place}: tool`),
    args: Object.entries(args).map(([name, value]) => [name, patterns(value, `${place}: args.${name}`)]),
    escalate: [escalate ?? []].flat().map((each) => oneOf(ESCALATIONS, each, `${place}: escalate`)),
    reason,
  }
  if (rule.escalate.length > 0 && action !== 'allow') throw invalidConfig(`${place}: only an allow can escalate.`)
  const commands = rule.args.flatMap(([name, list]) => (kindOfArgument(name) === 'command' ? list : []))
  const unsafe = commands.find((pattern) => pattern.includes('*') && !scanShell(pattern).isPlain)
  if (action === 'allow' && unsafe !== undefined) {
    throw invalidConfig(`${place}: "${unsafe}" mixes * with shell syntax. Allow one command, or write it out in full.`)
  }
  return rule
}

/**
 * Checks a rule against the tools that exist, since a deny with a mistyped name would never match.
 * @returns a warning for each tool that may simply be absent from this run.
 * @throws HarnessError `INVALID_CONFIG` for a name that is clearly mistyped.
 */
export function checkNames(
  rule: Rule,
  schemas: readonly { name: string; parameters: Record<string, unknown> }[],
): string[] {
  const place = `Rule ${rule.number} of tool-rules`
  const names = schemas.map(({ name }) => name)
  return rule.tools.flatMap((tool) => {
    // An MCP server may be down, or still connecting.
    if (tool.includes('*') || (tool.startsWith('mcp__') && !names.includes(tool))) return []
    const schema = schemas.find(({ name }) => name === tool)
    if (!schema) {
      const [message, hint] = [`${place} names the tool "${tool}", which is not loaded.`, didYouMean(tool, names)]
      if (hint) throw invalidConfig(message + hint)
      return [message]
    }
    const valid = isRecord(schema.parameters.properties) ? Object.keys(schema.parameters.properties) : []
    const unknown = rule.args.find(([name]) => valid.length > 0 && !valid.includes(name))?.[0]
    if (unknown === undefined) return []
    throw invalidConfig(`${place}: the tool "${tool}" has no argument "${unknown}".${suggest(unknown, valid)}`)
  })
}

function oneOf(valid: readonly string[], given: unknown, place: string): string {
  if (typeof given === 'string' && valid.includes(given)) return given
  throw invalidConfig(`${place} cannot be ${JSON.stringify(given)}.${suggest(String(given), valid)}`)
}

function patterns(given: unknown, place: string): string[] {
  const list: unknown[] = [given].flat()
  const isPattern = (each: unknown): boolean =>
    typeof each === 'string' ? each.trim() !== '' : typeof each === 'number' || typeof each === 'boolean'
  if (list.length === 0 || !list.every(isPattern)) throw invalidConfig(`${place} must be a pattern or a list of them.`)
  return list.map(String)
}
