import type Schema from '@deepseek-ai/schemastery'
import type { Setting, StockRow } from './stock-rows.ts'

const INTRODUCTION = `# Row settings

These are the settings of the stock rows. You change one with a [patch](configuration.md#patches) that names the row:

\`\`\`yaml
- id: bash
  config: { timeoutMs: 600000 }
\`\`\`

\`npm run docs\` writes this page from the code, and also [a JSON Schema](configuration.md#help-in-your-editor) for editors.`

export function rowsPage(rows: readonly StockRow[]): string {
  const sections = rows
    .filter(({ settings }) => settings.length > 0)
    .map((row) =>
      [
        `## \`${row.id}\`\n`,
        `[\`${row.name}\`](../${row.folder}/README.md)\n`,
        '| Key | Value | Default | Meaning |',
        '|---|---|---|---|',
        ...row.settings.map((setting) => lineOf(setting, row)),
      ].join('\n'),
    )
  const plain = rows.filter(({ settings }) => settings.length === 0).map(({ id }) => `\`${id}\``)
  return `${[INTRODUCTION, ...sections, '## Rows with no settings', `${plain.join(', ')}.`].join('\n\n')}\n`
}

function lineOf({ key, schema, meaning = '' }: Setting, { config }: StockRow): string {
  const cells = [`\`${key}\``, describeType(schema), describeDefault(config[key] ?? schema.meta.default), meaning]
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`
}

function describeType({ type, list = [], value }: Schema): string {
  if (type === 'union') return [...new Set(list.map(describeType))].join(', ')
  if (type === 'const') return `\`${value}\``
  return { string: 'text', array: 'list', dict: 'map', object: 'map' }[type] ?? type
}

function describeDefault(value: unknown): string {
  const expression = (value as { __jsExpr?: string } | undefined)?.__jsExpr
  const text = expression ? `!!js ${expression}` : typeof value === 'string' ? value : JSON.stringify(value)
  if (!text || text === '[]' || text === '{}') return ''
  return text.length > 60 ? 'See the package' : `\`${text}\``
}
