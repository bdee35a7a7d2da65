// Bundles the workflows now, so that a worker need not run webpack each time it starts.
import { writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker'

const inDist = (name) => fileURLToPath(new URL(`../dist/${name}`, import.meta.url))
const { code } = await bundleWorkflowCode({ workflowsPath: inDist('workflows.js'), logger: new DefaultLogger('WARN') })
writeFileSync(inDist('workflows.bundle.js'), code)
