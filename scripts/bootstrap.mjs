// Installs and builds the workspace with the pinned pnpm, then runs one root script.
// It needs nothing but Node and npm, so it cannot import any dependency.
import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const { packageManager } = JSON.parse(readFileSync(`${root}package.json`, 'utf8'))

const [major, minor] = process.versions.node.split('.').map(Number)
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Keel needs Node 20.19 or later; this is Node ${process.versions.node}.`)
  process.exit(1)
}

function pnpm(args, stdout) {
  const { status, error } = spawnSync('npm', ['exec', '--yes', `--package=${packageManager}`, '--', 'pnpm', ...args], {
    cwd: root,
    stdio: ['inherit', stdout, 'inherit'],
    env: { ...process.env, TURBO_TELEMETRY_DISABLED: '1' },
  })
  if (error) console.error(`Could not run npm: ${error.message}`)
  if (status !== 0) process.exit(status ?? 1)
}

// Set-up reports on stderr, which leaves stdout to the script that was asked for.
pnpm(['install', '--frozen-lockfile', '--config.confirmModulesPurge=false'], process.stderr)
pnpm(['--silent', 'run', 'build'], process.stderr)
pnpm(['--silent', 'run', ...process.argv.slice(2)], 'inherit')
