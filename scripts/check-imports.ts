import { checkImports } from './lib/import-rules.ts'
import { checkProcessUse } from './lib/process-rules.ts'
import { ROOT } from './lib/workspace.ts'

const problems = [...checkImports(ROOT), ...checkProcessUse(ROOT)]
if (problems.length > 0) {
  console.error(`${problems.join('\n')}\n\nThe rules are under "Imports" in CONTRIBUTING.md.`)
  process.exitCode = 1
}
