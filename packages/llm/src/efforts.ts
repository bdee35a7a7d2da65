import { LlmError } from './failure.ts'

/** Every reasoning effort that some provider has, from the least to the most. */
export const REASONING_EFFORTS: readonly string[] = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']

/**
 * The allowed effort that is nearest to `asked`, and of two the higher. A session keeps its effort when it changes
 * model, so it can ask for one that the new model lacks. Only `off` leads to `off`, unless nothing else is allowed.
 * @throws LlmError `INVALID_REQUEST` if no provider has such an effort.
 */
export function nearestEffort(asked: string, allowed: readonly string[]): string {
  const wanted = asked === 'none' ? 'off' : asked
  if (allowed.includes(wanted)) return wanted
  const rank = REASONING_EFFORTS.indexOf(wanted)
  if (rank < 0) {
    throw new LlmError(`There is no reasoning effort "${asked}". Use ${allowed.join(', ')}.`, 'INVALID_REQUEST')
  }
  const distance = (effort: string): number =>
    effort === 'off' ? Infinity : Math.abs(REASONING_EFFORTS.indexOf(effort) - rank)
  return allowed.reduce((best, effort) => (distance(effort) <= distance(best) ? effort : best))
}
