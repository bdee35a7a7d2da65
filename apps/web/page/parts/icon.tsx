import type { VNode } from 'preact'

const RING = 'M8 2.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 0 0 0-11'

/** Strokes on a grid of 16. */
const PATHS = {
  bell: 'M3 11.5h10l-1.2-2V6.5a3.8 3.8 0 0 0-7.6 0v3zM6.8 13.8h2.4',
  check: 'M3.5 8.5l3 3 6-7',
  chevron: 'M6 4l4 4-4 4',
  contrast: `${RING}v11M8 6h5M8 10h5M8 8h5.5`,
  cross: 'M4.5 4.5l7 7M11.5 4.5l-7 7',
  dash: 'M4.5 8h7',
  down: 'M8 3v10M4 9l4 4 4-4',
  fork: 'M4.5 2.5v11M11.5 2.5v2c0 4-7 2-7 6',
  image: 'M2.5 3.5h11v9h-11zM2.5 11l3.5-3.5 3 3 1.5-1.5 3 3M10.5 6h.1',
  menu: 'M2.5 4h11M2.5 8h11M2.5 12h11',
  moon: 'M13 9.5A5.5 5.5 0 1 1 6.5 3a4.7 4.7 0 0 0 6.5 6.5z',
  more: 'M3 7.5v1h1v-1zM7.5 7.5v1h1v-1zM12 7.5v1h1v-1z',
  pause: 'M6 4v8M10 4v8',
  plus: 'M8 3v10M3 8h10',
  ring: RING,
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.5 10.5l3 3',
  spinner: 'M8 3a5 5 0 1 0 5 5',
  stop: 'M5 5h6v6H5z',
  sun: 'M8 5.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5M8 1.5v1.5M8 13v1.5M1.5 8H3M13 8h1.5M3.4 3.4l1 1M11.6 11.6l1 1M3.4 12.6l1-1M11.6 4.4l1-1',
  up: 'M8 13V3M4 7l4-4 4 4',
}

export type IconName = keyof typeof PATHS

/** With no `label` it is decoration, which screen readers pass over. */
export function Icon({ name, label, tone = '' }: { name: IconName; label?: string; tone?: string }): VNode {
  return (
    <svg class={`icon icon-${name} ${tone}`} viewBox="0 0 16 16" role="img" aria-label={label} aria-hidden={!label}>
      <path d={PATHS[name]} />
    </svg>
  )
}
