import { spaces, truncate, widthOf } from './layout.ts'
import { span, type Line } from './line.ts'

export interface MenuItem {
  label: string
  detail?: string
}

/** One row for each item, with the details in a column. A long list scrolls to keep the selected item in view. */
export function renderMenu(items: readonly MenuItem[], selected: number, width: number, height: number): Line[] {
  const scrolls = items.length > height
  const visible = scrolls ? Math.max(1, height - 1) : height
  const start = Math.max(0, Math.min(selected - (visible >> 1), items.length - visible))
  const shown = items.slice(start, start + visible)
  const column = Math.min(width >> 1, Math.max(...shown.map(({ label }) => widthOf(span(label).text))))
  const rows = shown.map(({ label, detail }, index) => {
    const name = start + index === selected ? span(`❯ ${label}`, 'cyan', 'bold') : span(`  ${label}`)
    const gap = spaces(Math.max(2, column + 4 - widthOf(name.text)))
    return truncate(detail ? [name, gap, span(detail, 'dim')] : [name], width)
  })
  return scrolls ? [...rows, [span(`  ${Math.max(0, selected) + 1} of ${items.length}`, 'dim')]] : rows
}
