// Rewrites the table of flags in the manual from the table in the code.
import { readFileSync, writeFileSync } from 'node:fs'
import { flagReference } from '@dsh-keel/dsh-command-line/help'

const page = new URL('../../../docs/cli.md', import.meta.url)
writeFileSync(
  page,
  readFileSync(page, 'utf8').replace(/^\| Flag \| Effect \|.*(?:\n\|.*)*/m, () => flagReference()),
)
