// Rewrites the parts of the manual that come from the code. With `--check`, it only names those that are out of date.
import { readFileSync, writeFileSync } from 'node:fs'
import { generatedFiles } from './files.ts'

for (const [path, text] of await generatedFiles()) {
  if (!process.argv.includes('--check')) writeFileSync(path, text)
  else if (readFileSync(path, 'utf8') !== text) console.log(path)
}
