/** Pads cells into columns. */
export function align(table: readonly (readonly string[])[], indent = ''): string[] {
  const widths: number[] = []
  for (const cells of table)
    cells.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)))
  return table.map((cells) => (indent + cells.map((cell, column) => cell.padEnd(widths[column]!)).join('  ')).trimEnd())
}
