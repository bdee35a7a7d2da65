// Temporal allows a workflow 2,000 children at a time and 51,200 events, so a batch starts its tasks through pages.

const MAX_PAGES = 1000
const MIN_PAGE_SIZE = 50
/** Enough that a page which waits for one slow task holds nothing up. */
export const OPEN_PAGES = 20

/** The positions from `from` up to, but not including, `to`. */
export interface Page {
  readonly from: number
  readonly to: number
}

export function pagesOf(total: number): Page[] {
  const size = Math.max(MIN_PAGE_SIZE, Math.ceil(total / MAX_PAGES))
  return Array.from({ length: Math.ceil(total / size) }, (_, at) => ({
    from: at * size,
    to: Math.min(total, (at + 1) * size),
  }))
}
