/** Pads cells into columns. A cell longer than `maxWidth` pushes only its own row to the right. */
export function align(table: readonly (readonly string[])[], indent = '', maxWidth: number = Infinity): string[] {
  const widths: number[] = []
  for (const cells of table) {
    cells.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, Math.min(cell.length, maxWidth))))
  }
  return table.map((cells) => (indent + cells.map((cell, column) => cell.padEnd(widths[column]!)).join('  ')).trimEnd())
}
