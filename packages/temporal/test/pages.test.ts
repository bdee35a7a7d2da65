import { expect, it } from 'vitest'
import { MAX_TASKS } from '../../batch/src/tasks.ts'
import { pagesOf } from '../src/pages.ts'

it.each([1, 50, 51, 99_999, 100_000, MAX_TASKS])(
  'gives each of %i tasks one page, and no workflow over 1,000 children',
  (total) => {
    const pages = pagesOf(total)
    expect(pages.map(({ from }) => from)).toEqual([0, ...pages.slice(0, -1).map(({ to }) => to)])
    expect(pages.at(-1)!.to).toBe(total)
    expect(Math.max(pages.length, ...pages.map(({ from, to }) => to - from))).toBeLessThanOrEqual(1000)
  },
)
