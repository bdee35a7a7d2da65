// The kinds of number that a flag can take.
import { usageError } from '@dsh-keel/dsh-common'

/** `count`, `dollars` and `duration` are limits. A duration is read as milliseconds, and a bare number as seconds. */
export type NumberKind = 'whole' | 'port' | 'count' | 'dollars' | 'duration'

const KINDS: Record<NumberKind, { expected: string; units?: Record<string, number>; fits?(amount: number): boolean }> =
  {
    whole: { expected: 'a whole number', fits: Number.isInteger },
    port: { expected: 'a number up to 65535, or 0 for any free port', fits: (n) => Number.isInteger(n) && n <= 65_535 },
    count: {
      expected: 'a whole number, such as 200 or 50k (0 for no limit)',
      units: { '': 1, k: 1e3, m: 1e6 },
      fits: Number.isInteger,
    },
    dollars: { expected: 'an amount in dollars, such as 0.50 (0 for no limit)' },
    duration: {
      expected: 'a duration, such as 90s, 10m or 2h (0 for no limit)',
      units: { '': 1e3, ms: 1, s: 1e3, m: 6e4, h: 36e5 },
    },
  }

/** @param source The flag or variable that gave the text, for the message. */
export function readNumber(kind: NumberKind, text: string, source: string): number {
  const { expected, units = { '': 1 }, fits = Number.isFinite } = KINDS[kind]
  const plain = (kind === 'dollars' ? text.replace(/^\$/, '') : text).trim().toLowerCase()
  const [, digits, unit = ''] = /^(\d*\.?\d+)([a-z]{0,2})$/.exec(plain) ?? []
  // The rounding keeps 1.1k from becoming 1100.0000000000002.
  const amount = Number((Number(digits) * (units[unit] ?? NaN)).toPrecision(15))
  if (fits(amount)) return amount
  throw usageError(`${source} needs ${expected}, not "${text}".`)
}
