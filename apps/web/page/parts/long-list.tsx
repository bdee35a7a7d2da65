import type { ComponentChild, VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'

const BLOCK_SIZE = 32
/** Blocks are mounted this far ahead of the view, in each direction. */
const LOOKAHEAD = '1200px 0px'

interface LongListProps<Item> {
  items: readonly Item[]
  /** Of one item, for the blocks that have never been shown. */
  guessPx: number
  /** The place of an item that must exist wherever the view is, so that it can be scrolled to. */
  mounted?: number
  renderItem(item: Item): ComponentChild
}

/**
 * A list of any length inside a `.scroller`. Only the blocks of items near the view exist;
 * each of the others is an empty box of the height that it last had.
 */
export function LongList<Item>({ items, guessPx, mounted = -1, renderItem }: LongListProps<Item>): VNode {
  const count = Math.ceil(items.length / BLOCK_SIZE)
  const blocks = Array.from({ length: count }, (_, place) => {
    const start = place * BLOCK_SIZE
    return (
      <Block
        key={place}
        guessPx={guessPx * BLOCK_SIZE}
        isLast={place === count - 1}
        isKept={place === Math.floor(mounted / BLOCK_SIZE)}
      >
        {() => items.slice(start, start + BLOCK_SIZE).map(renderItem)}
      </Block>
    )
  })
  return <>{blocks}</>
}

interface BlockProps {
  guessPx: number
  isLast: boolean
  isKept: boolean
  children(): ComponentChild
}

/** The last block is always mounted: it is the one that grows, and the one that a chat opens at. */
function Block({ guessPx, isLast, isKept, children }: BlockProps): VNode {
  const ref = useRef<HTMLDivElement>(null)
  const measuredPx = useRef(0)
  const [near, setNear] = useState(isLast)
  useLayoutEffect(() => {
    const box = ref.current!
    const observer = new IntersectionObserver(
      (changes) => {
        const { isIntersecting, boundingClientRect } = changes.at(-1)!
        if (box.hasChildNodes()) measuredPx.current = boundingClientRect.height
        setNear(isIntersecting)
      },
      { root: box.closest('.scroller'), rootMargin: LOOKAHEAD },
    )
    observer.observe(box)
    return () => observer.disconnect()
  }, [])

  const shown = near || isLast || isKept
  if (isLast) measuredPx.current = 0
  return (
    <div
      ref={ref}
      class={shown ? 'block' : 'block unmounted'}
      style={{ height: shown ? '' : `${measuredPx.current || guessPx}px` }}
    >
      {shown && children()}
    </div>
  )
}
