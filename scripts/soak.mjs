// Kills real runs of dsh with SIGKILL at seeded random moments, and checks after each kill that the session
// loads and that no tool call has run twice. Build first.
//
//   node scripts/soak.mjs [--kills 500] [--seed 1]
import { spawn } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'

const DSH = fileURLToPath(new URL('../apps/cli/bin/dsh.cjs', import.meta.url))
const PLUGIN = fileURLToPath(new URL('soak.plugin.mjs', import.meta.url))
const KILLS_PER_SESSION = 5
const HANG_MS = 120_000

const { values } = parseArgs({ options: { kills: { type: 'string' }, seed: { type: 'string' } } })
const [wantedKills, seed] = [Number(values.kills ?? 500), values.seed ?? '1']
if (!Number.isInteger(wantedKills) || wantedKills < 1) throw new Error('--kills needs a positive whole number.')

const root = mkdtempSync(join(tmpdir(), 'dsh-soak-'))
const patch = join(root, 'patch.yml')
const rows = [
  { insert: [{ id: 'soak', name: PLUGIN }] },
  { id: 'agent-default-model', config: { provider: 'soak', model: 'scripted' } },
]
writeFileSync(patch, JSON.stringify(rows))

let draws = 0
const random = () => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32

/** `killAfterMs` and `activeMs` count from the moment the plugin has loaded, just before the session opens. */
function dsh(dir, args, killAfterMs) {
  const env = { PATH: process.env.PATH, HOME: dir, DSH_HOME: join(dir, 'home'), TMPDIR: dir }
  const child = spawn(process.execPath, [DSH, ...args], {
    cwd: join(dir, 'work'),
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: HANG_MS,
  })
  const output = { stdout: '', stderr: '' }
  let loadedAt, timer
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text))
  child.stderr.setEncoding('utf8').on('data', (text) => {
    output.stderr += text
    if (loadedAt || !output.stderr.includes('soak: loaded')) return
    loadedAt = performance.now()
    if (killAfterMs !== undefined) timer = setTimeout(() => child.kill('SIGKILL'), killAfterMs)
  })
  return new Promise((resolve) => {
    child.on('close', (code, signal) => {
      clearTimeout(timer)
      resolve({ ...output, code, killed: signal === 'SIGKILL', activeMs: performance.now() - loadedAt })
    })
  })
}

function newFolder(name) {
  mkdirSync(join(root, name, 'work'), { recursive: true })
  return join(root, name)
}

async function runTask(dir, { stored, killAfterMs }) {
  const args = ['--profile', 'headless', '--patch', patch, ...(stored ? ['--continue'] : []), 'mark the numbers']
  const run = await dsh(dir, args, killAfterMs)
  if (!run.killed && (run.code !== 0 || run.stdout !== 'done\n')) fail(dir, `a run failed: ${run.stdout}${run.stderr}`)
  return run
}

/** Returns the calls that the log holds, or undefined if the kill came before anything was stored. */
async function check(dir) {
  const ledger = join(dir, 'work', 'ledger.txt')
  const ran = existsSync(ledger) ? readFileSync(ledger, 'utf8').split('\n').filter(Boolean).map(Number) : []
  if (new Set(ran).size < ran.length) fail(dir, 'a tool call ran twice')

  const shown = await dsh(dir, ['sessions', 'show', '--json'])
  if (shown.stderr.includes('has no session') && ran.length === 0) return undefined
  if (shown.code !== 0) fail(dir, `the session cannot be loaded: ${shown.stderr}`)
  const calls = JSON.parse(shown.stdout).entries.filter((entry) => entry.kind === 'call')
  const started = calls.filter((call) => call.error?.code !== 'TOOL_NOT_STARTED')
  const logged = new Set(started.map((call) => JSON.parse(call.arguments).n))
  if (!ran.every((n) => logged.has(n))) fail(dir, 'a tool call ran that the log does not show as started')
  return calls
}

function fail(dir, problem) {
  console.error(`FAILED with seed ${seed}: ${problem}\nThe files are kept in ${dir}`)
  process.exit(1)
}

// The first run warms the caches, and the second shows how long there is to kill one in.
await runTask(newFolder('warm-up'), {})
const { activeMs } = await runTask(newFolder('timing'), {})

const tally = { kills: 0, beforeStored: 0, sessions: 0, calls: 0, unknown: 0, notStarted: 0 }
while (tally.kills < wantedKills) {
  const dir = newFolder(`session-${++tally.sessions}`)
  const lastKill = Math.min(wantedKills, tally.kills + KILLS_PER_SESSION)
  let stored = false
  while (tally.kills < lastKill) {
    const { killed } = await runTask(dir, { stored, killAfterMs: random() * activeMs })
    const calls = await check(dir)
    if (stored && !calls) fail(dir, 'the session is gone')
    stored = calls !== undefined
    if (killed) tally.kills++
    if (killed && !stored) tally.beforeStored++
  }
  await runTask(dir, { stored })
  const calls = await check(dir)
  tally.calls += calls.length
  tally.unknown += calls.filter((call) => call.error?.code === 'TOOL_OUTCOME_UNKNOWN').length
  tally.notStarted += calls.filter((call) => call.error?.code === 'TOOL_NOT_STARTED').length
  rmSync(dir, { recursive: true })
  if (process.stderr.isTTY) process.stderr.write(`${tally.kills} of ${wantedKills} kills\r`)
}
rmSync(root, { recursive: true })

console.log(`${tally.kills} kills in ${tally.sessions} sessions (seed ${seed}, Node ${process.versions.node}).
Every session loaded after every kill and then finished its task. No call ran twice.
${tally.beforeStored} kills came before the session's first write.
Of ${tally.calls} calls, ${tally.unknown} were closed as outcome unknown and ${tally.notStarted} as not started.`)
