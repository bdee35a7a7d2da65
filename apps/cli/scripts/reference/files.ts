import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { flagReference } from '@dsh-keel/dsh-command-line/help'
import { CLI_DIR } from '../packages.ts'
import { patchSchema } from './patch-schema.ts'
import { rowsPage } from './rows-page.ts'
import { stockRows } from './stock-rows.ts'

const DOCS = join(CLI_DIR, '../../docs')

/** What each generated file should hold, by its path. */
export async function generatedFiles(): Promise<Map<string, string>> {
  const rows = await stockRows()
  const cliPage = readFileSync(join(DOCS, 'cli.md'), 'utf8')
  return new Map([
    [join(DOCS, 'cli.md'), cliPage.replace(/^\| Flag \| Effect \|.*(?:\n\|.*)*/m, () => flagReference())],
    [join(DOCS, 'rows.md'), rowsPage(rows)],
    [join(CLI_DIR, 'patch.schema.json'), `${JSON.stringify(patchSchema(rows), null, 2)}\n`],
  ])
}
