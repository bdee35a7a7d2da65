// Claude Code's permission rules, such as `Read(./.env)` or `Bash(git push:*)`, as rules of Keel's.
import { join } from 'node:path'
import type { Rule, RuleAction } from '@dsh-keel/dsh-approval/rule'

const CHANGING_TOOLS = ['write', 'edit']
/** Keel's tools for each of Claude Code's that takes no path, command or host. */
const OTHER_TOOLS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    WebSearch: 'web_search',
    Agent: 'subagent',
    Task: 'subagent',
    Skill: 'skill',
    TodoWrite: 'todo_write',
  }),
)

/** What one entry of a list stands for. */
export interface Translation {
  /** Each `reason` is the entry as it was written. */
  readonly rules: readonly Rule[]
  /** A pattern of absolute paths that commands are not to read, or not to change. */
  readonly hidden?: string
  readonly readOnly?: string
  /** The host that a `WebFetch` entry names. */
  readonly host?: string
}

/** Undefined for an entry that names nothing in Keel. */
export function translateRule(
  entry: string,
  action: RuleAction,
  places: { folder: string; userHome: string },
): Translation | undefined {
  const [, tool = '', given = ''] = /^([\w*-]+)\s*(?:\((.*)\))?$/s.exec(entry.trim()) ?? []
  const detail = given.trim() === '*' ? '' : given.trim()
  const rule = (tools: string[], argument?: string, ...patterns: string[]): Rule => {
    const args: Rule['args'] = argument && detail ? [[argument, patterns]] : []
    return { number: 0, action, tools, args, escalate: [], reason: entry }
  }
  const path = detail && pathPattern(detail, places)

  if (tool === '*' && !detail) return { rules: [rule(['*'])] }
  if (tool.startsWith('mcp__')) return { rules: [rule([tool, `${tool}__*`])] }
  switch (tool) {
    case 'Bash': {
      const pattern = detail.replace(/:\*$/, ' *')
      return { rules: [rule(['bash'], 'command', pattern, pattern.replace(/ \*$/, ''))] }
    }
    case 'Read': {
      // What may not be read may not be changed either, since an edit shows the text around it.
      const fileTools = ['read', 'read_image', ...(detail ? CHANGING_TOOLS : [])]
      return {
        rules: [rule(fileTools, 'file_path', path), rule(['grep', 'glob'], 'path', path)],
        ...(path && { hidden: path }),
      }
    }
    case 'Edit':
    case 'MultiEdit':
    case 'Write':
      return { rules: [rule(CHANGING_TOOLS, 'file_path', path)], ...(path && { readOnly: path }) }
    case 'Grep':
    case 'Glob':
      return { rules: [rule([tool.toLowerCase()], 'path', path)] }
    case 'WebFetch': {
      const host = detail.replace(/^domain:\s*/, '')
      return { rules: [rule(['web_fetch'], 'host', host.toLowerCase())], ...(host && { host }) }
    }
    case 'Skill':
      return { rules: [rule(['skill'], 'name', detail.replace(/[: ]\*$/, ''))] }
    default:
      return OTHER_TOOLS.has(tool) && !detail ? { rules: [rule([OTHER_TOOLS.get(tool)!])] } : undefined
  }
}

/** `//` starts at the root of the disk, `~/` at the home folder and `/` at the project. A bare name is at any depth. */
function pathPattern(given: string, { folder, userHome }: { folder: string; userHome: string }): string {
  // Keel's patterns have only `*`, which matches at least as much as these do.
  const pattern = given.replace(/(?:\?|\[[^\]/]+\])+/g, '*').replace(/(?<=.)\/$/, '')
  if (pattern.startsWith('//')) return join('/', pattern)
  if (pattern.startsWith('~/')) return join(userHome, pattern.slice(2))
  return join(folder, pattern.includes('/') || pattern === '**' ? '' : '**', pattern)
}
