// Reruns the probes on an upstream installation, and rewrites upstream.json with what they saw.
// Usage, with a Node that upstream supports: node test/compat/record.ts FOLDER_THAT_HOLDS_ITS_NODE_MODULES
import { writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { runProbes } from './run.ts'

const [folder] = process.argv.slice(2)
if (!folder) throw new Error('Name the folder in which @deepseek-ai/dsh is installed.')

const modulesDir = resolve(folder, 'node_modules')
const seen = await runProbes({ node: process.execPath, bin: join(modulesDir, '.bin/dsh'), modulesDir })
writeFileSync(join(import.meta.dirname, 'upstream.json'), `${JSON.stringify(seen, null, 2)}\n`)
console.log(`Recorded ${Object.keys(seen).length} observations.`)
