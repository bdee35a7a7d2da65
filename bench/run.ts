import { execFileSync } from 'node:child_process'
import { availableParallelism, cpus, loadavg, networkInterfaces } from 'node:os'
import { parseArgs } from 'node:util'
import { adapter } from './adapter.ts'
import { checkpoints } from './checkpoints.ts'
import { batch, crowd, faults, fleet } from './fleet.ts'
import type { Bench } from './measure.ts'
import { page } from './page.ts'
import { peers } from './peers.ts'
import { scale, startup, workloads } from './processes.ts'
import { list, resume, search } from './sessions.ts'
import { postgres } from './postgres.ts'
import { Subject } from './subject.ts'
import { submodules } from './submodules.ts'

const USUAL = {
  workloads,
  peers,
  startup,
  scale,
  adapter,
  submodules,
  checkpoints,
  resume,
  list,
  search,
  postgres,
  page,
}
const PARTS = new Map(Object.entries({ ...USUAL, batch, fleet, faults, crowd }))

const USAGE = `Usage: pnpm bench [UPSTREAM_FOLDER] [options]

  UPSTREAM_FOLDER    Also run the @deepseek-ai/dsh that is installed there (it needs Node 24)
  --pi PATH          Also run this pi program, with no network
  --codex PATH       Also run this codex program, with no network
  --node PATH        The Node that runs them all (default: this one)
  --other-node PATH  A second Node, for the start-up table
  --only PART        One of ${[...PARTS.keys()].join(', ')}; may be repeated
  --tasks N          The size of the larger batch, a multiple of 10 (default: 1000)
  --runs N           Repeat each measurement N times`

const NO_NETWORK = 'bwrap --dev-bind / / --unshare-net --cap-add ALL'

function fail(message: string): never {
  console.error(`${message}\n\n${USAGE}`)
  process.exit(1)
}

function readOptions() {
  const string = { type: 'string' } as const
  const options = {
    upstream: string,
    pi: string,
    codex: string,
    node: string,
    'other-node': string,
    only: { ...string, multiple: true },
    runs: string,
    tasks: { ...string, default: '1000' },
  } as const
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true })
    const { upstream = positionals[0], node = process.execPath, only = Object.keys(USUAL), runs, pi, codex } = values
    const unknown = only.find((part) => !PARTS.has(part))
    if (unknown) throw new Error(`There is no part "${unknown}".`)
    if (runs !== undefined && !/^[1-9]\d*$/.test(runs)) throw new Error('--runs needs a positive whole number.')
    if (!/^[1-9]\d*0$/.test(values.tasks)) throw new Error('--tasks needs a multiple of 10.')
    const batchSize = Number(values.tasks)
    const hasNetwork = Object.values(networkInterfaces()).some((addresses) => addresses?.some((one) => !one.internal))
    if ((pi || codex) && hasNetwork) {
      throw new Error(`Other harnesses contact their makers, so put this in front of the command:\n  ${NO_NETWORK}`)
    }
    return {
      batchSize,
      upstream,
      pi,
      codex,
      node,
      otherNode: values['other-node'],
      only,
      runs: runs ? Number(runs) : undefined,
    }
  } catch (error) {
    fail((error as Error).message)
  }
}

const { batchSize, upstream, pi, codex, node, otherNode, only, runs } = readOptions()
const version = execFileSync(node, ['--version'], { encoding: 'utf8' }).trim()
if (upstream && parseInt(version.slice(1)) < 24)
  fail(`Upstream needs Node 24, and this is ${version}. Name one with --node.`)

const subjects: Subject[] = []
const bench: Bench = {
  upstream,
  peers: { pi, codex },
  node,
  otherNode,
  batchSize,
  runs: (usual) => runs ?? usual,
  async subject(options) {
    const subject = new Subject({ node, ...options })
    subjects.push(subject)
    await subject.work('steps 1')
    return subject
  },
}

console.log(`Node ${version}, ${availableParallelism()} cores of ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`)
for (const part of only) {
  try {
    await PARTS.get(part)!(bench)
  } finally {
    for (const subject of subjects.splice(0)) subject.remove()
  }
}
