// The protocol allows several shapes for each reply. These give one.
import { isRecord } from '@dsh-keel/dsh-common'
import type { Location, Problem, Range } from './types.ts'

/** In a fixed order, so that the same question gets the same text. */
export function locationsOf(reply: unknown): Location[] {
  type Given = Partial<Location> & { targetUri?: string; targetSelectionRange?: Range }
  const locations = ([reply ?? []].flat() as Given[]).flatMap((each) => {
    const [uri, range] = [each.uri ?? each.targetUri, each.range ?? each.targetSelectionRange]
    return uri && range ? [{ uri, range }] : []
  })
  return locations.sort(({ uri, range: { start } }, other) => {
    if (uri !== other.uri) return uri < other.uri ? -1 : 1
    return start.line - other.range.start.line || start.character - other.range.start.character
  })
}

export function hoverOf(reply: unknown): { contents: string; range?: Range } | null {
  if (!isRecord(reply)) return null
  const parts = [reply.contents ?? []].flat().map((part) => String(isRecord(part) ? part.value : part))
  const contents = parts.join('\n\n').trim()
  return contents ? { contents, ...(isRecord(reply.range) && { range: reply.range as Range }) } : null
}

/** An edit moves the old errors, so they are recognised by file and message. Each accounts for the nearest one like it. */
export function newProblems(now: readonly Problem[], before: readonly Problem[]): Problem[] {
  const keyOf = ({ path, message }: Problem): string => `${path}\0${message}`
  const alike = new Map<string, Problem[]>()
  for (const problem of now) {
    if (!alike.has(keyOf(problem))) alike.set(keyOf(problem), [])
    alike.get(keyOf(problem))!.push(problem)
  }
  for (const old of before) {
    const group = alike.get(keyOf(old)) ?? []
    const distance = (index: number): number => Math.abs(group[index]!.line - old.line)
    const nearest = group.reduce((best, _each, index) => (distance(index) < distance(best) ? index : best), 0)
    group.splice(nearest, 1)
  }
  const fresh = new Set([...alike.values()].flat())
  return now.filter((problem) => fresh.has(problem))
}
