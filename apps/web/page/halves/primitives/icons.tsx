/** @jsxImportSource react */
import type { ComponentType } from 'react'

const RING = 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2'

/** Strokes on a grid of 16, by the middle of an icon's name: `IconCheckOutline16` is `Check`. */
const PATHS: Record<string, string> = {
  Branch: 'M4.5 2.5v11M11.5 2.5v2c0 4-7 2-7 6',
  Check: 'M3.5 8.5l3 3 6-7',
  ChevronDown: 'M4 6l4 4 4-4',
  ChevronLeft: 'M10 4L6 8l4 4',
  ChevronRight: 'M6 4l4 4-4 4',
  ChevronUp: 'M4 10l4-4 4 4',
  Close: 'M4 4l8 8M12 4l-8 8',
  Code: 'M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5',
  Copy: 'M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1',
  CordisPlugin: 'M6 2v3M10 2v3M4 5h8v3a4 4 0 0 1-8 0zM8 12v2',
  Data: 'M3 4c0-2.5 10-2.5 10 0S3 6.5 3 4v8c0 2.5 10 2.5 10 0V4M3 8c0 2.5 10 2.5 10 0',
  Download: 'M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10',
  Edit: 'M3 13l.5-3L11 2.5 13.5 5 6 12.5z',
  FolderOpen: 'M2 13V3.5h4L7.5 5H13v2M2 13l2-6h10.5l-2 6z',
  Link: 'M6.5 9.5l3-3M7 4.5l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 0 1 3.5 8l1-1',
  Loading: 'M8 3a5 5 0 1 0 5 5',
  PanelLeft: 'M2 3h12v10H2zM6 3v10',
  Plus: 'M8 3v10M3 8h10',
  Question: `${RING}M6.3 6.5a1.7 1.7 0 1 1 1.7 1.7v.8M8 11.2v.1`,
  Refresh: 'M13 8a5 5 0 1 1-1.5-3.5M12 2v3H9',
  Search: 'M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.5 10.5l3 3',
  Settings: 'M2.5 5h11M2.5 11h11M6 3v4M10 9v4',
  Sparkle: 'M8 2l1.5 4.5L14 8l-4.5 1.5L8 14 6.5 9.5 2 8l4.5-1.5z',
  Trash: 'M3 4.5h10M6.5 2.5h3M4.5 4.5l.5 9h6l.5-9',
  Warning: 'M8 2.5L14 13H2zM8 6.5v3M8 11.2v.1',
}

export const ICON_NAMES: string[] = Object.keys(PATHS).flatMap((name) =>
  ['Outline14', 'Outline16', '14', '16'].map((style) => `Icon${name}${style}`),
)

type Icon = ComponentType<{ size?: number; className?: string }>
const made = new Map<string, Icon>()

export function iconNamed(name: string): Icon {
  const [, shape = '', usual = '16'] = /^Icon(\w+?)(?:Outline|Fill)?(\d\d)?$/.exec(name) ?? []
  const Drawn: Icon = ({ size = Number(usual), className = '' }) => (
    <svg className={`half-icon ${className}`} width={size} height={size} viewBox="0 0 16 16" aria-hidden>
      <path d={PATHS[shape] ?? RING} />
    </svg>
  )
  return made.get(name) ?? made.set(name, Drawn).get(name)!
}
