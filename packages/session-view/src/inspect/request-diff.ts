import type { LlmCallConfig, Message, ToolSchema } from '@dsh-keel/dsh-llm'
import { diffLines, type DiffLine } from '../view/diff.ts'
import type { LoggedRequest } from './request.ts'

/** How a request differs from an earlier one. Each list is empty where nothing changed. */
export interface RequestDiff {
  config: { key: string; before: unknown; after: unknown }[]
  system: DiffLine[]
  tools: { name: string; change: 'added' | 'removed' | 'changed'; lines: DiffLine[] }[]
  /** How many messages both start with. */
  sharedPrefix: number
  removed: Message[]
  added: Message[]
}

/** Both requests must come from the same list of events. */
export function diffRequests(before: LoggedRequest, after: LoggedRequest): RequestDiff {
  const keys = Object.keys({ ...before.config, ...after.config }) as (keyof LlmCallConfig)[]
  const [old, current] = [new Set(before.messages), new Set(after.messages)]
  const firstChange = before.messages.findIndex((message, place) => message !== after.messages[place])
  return {
    config: keys
      .map((key) => ({ key, before: before.config[key], after: after.config[key] }))
      .filter((setting) => JSON.stringify(setting.before) !== JSON.stringify(setting.after)),
    system: before.system === after.system ? [] : diffLines({ oldText: before.system, newText: after.system }),
    tools: diffTools(before.tools, after.tools),
    sharedPrefix: firstChange < 0 ? before.messages.length : firstChange,
    removed: before.messages.filter((message) => !current.has(message)),
    added: after.messages.filter((message) => !old.has(message)),
  }
}

function diffTools(before: readonly ToolSchema[], after: readonly ToolSchema[]): RequestDiff['tools'] {
  const [old, current] = [textsOf(before), textsOf(after)]
  return [...new Set([...old.keys(), ...current.keys()])].flatMap((name) => {
    const [oldText = '', newText = ''] = [old.get(name), current.get(name)]
    if (oldText === newText) return []
    return [
      { name, change: !oldText ? 'added' : !newText ? 'removed' : 'changed', lines: diffLines({ oldText, newText }) },
    ]
  })
}

function textsOf(tools: readonly ToolSchema[]): Map<string, string> {
  return new Map(tools.map((tool) => [tool.name, JSON.stringify(tool, null, 2)]))
}
