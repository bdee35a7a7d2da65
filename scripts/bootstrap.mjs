// Installs the workspace with the pinned pnpm, then runs the given root scripts in order.
// It needs nothing but Node and npm, so it cannot import any dependency.
//
//   node scripts/bootstrap.mjs [SCRIPT...]
import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const { packageManager } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

const [major, minor] = process.versions.node.split('.').map(Number)
if (!(major > 22 || minor >= { 20: 19, 22: 12 }[major])) {
  console.error(`Keel needs Node 20.19, or 22.12 or later; this is Node ${process.versions.node}.`)
  process.exit(1)
}

function run(command, args, stdout) {
  const env = { ...process.env, TURBO_TELEMETRY_DISABLED: '1', npm_config_update_notifier: 'false' }
  const { status, error } = spawnSync(command, args, { cwd: root, env, stdio: ['inherit', stdout, 'inherit'] })
  if (error) console.error(`Could not run ${command}: ${error.message}`)
  if (status !== 0) process.exit(status ?? 1)
}

// Set-up reports on stderr, which leaves stdout to the last script.
const install = ['pnpm', 'install', '--frozen-lockfile', '--prod=false']
run('npm', ['exec', '--yes', `--package=${packageManager}`, '--', ...install], process.stderr)

const scripts = process.argv.slice(2)
for (const [index, script] of scripts.entries()) {
  const stdout = index === scripts.length - 1 ? 'inherit' : process.stderr
  run(join(root, 'node_modules/.bin/pnpm'), ['--silent', 'run', script], stdout)
}
