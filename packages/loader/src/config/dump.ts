import { configLayers, mergeLayers, type Row } from './rows.ts'
import { isExpression } from './values.ts'

/** The rows as YAML, with `!!js` unevaluated and a comment wherever the source changes. */
export async function dumpRows(rows: readonly Row[]): Promise<string> {
  const { printYaml } = await import('./yaml.ts')
  let previous: string | undefined
  const parts = rows.map((row) => {
    const heading = headingOf(row)
    const comment = heading === previous ? '' : `# == ${heading}\n`
    previous = heading
    return comment + printYaml([plainRow(row)])
  })
  return parts.join('') || '[]\n'
}

function headingOf(row: Row): string {
  const patches = Object.values(row.patched).map(({ layer }) => layer.label)
  const changes = [...new Set([...patches, ...row.overlays.map(({ origin }) => origin.toString())])]
  return changes.length ? `${row.layer.label}, patched by ${changes.join(', ')}` : row.layer.label
}

function plainRow(row: Row): object {
  const { id, name, inject, isolate, intercept, children } = row
  const disabled = row.skipped === 'safe' || row.disabled
  // An expression has no keys to merge with until it is evaluated.
  const config =
    children?.map(plainRow) ?? (isExpression(row.config) ? row.config : mergeLayers(row, configLayers(row)))
  return { id, name, group: children && true, disabled, inject, isolate, intercept, config }
}
