// Builds the CLI when npm installs this repository from a git URL, and does nothing on any other install.
// The `bin`, `files` and `dependencies` of the root package.json serve the same purpose.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { basename } from 'node:path'

const { env } = process
/** npm clones into a folder of this name in its cache, and runs this script there more than once. */
const inNpmClone = basename(process.cwd()).startsWith('git-clone')

if (inNpmClone && env.npm_config_global === 'true' && env.npm_config_install_links !== 'true') {
  console.error('Add --install-links to this command. Without it, npm links dsh to a clone that it then deletes.')
  process.exitCode = 1
} else if (inNpmClone && !env.KEEL_PREPARING && !existsSync('apps/cli/dist/launcher.cjs')) {
  // The flags of the outer npm arrive as variables, and would make the workspace's install a global one.
  const inherited = Object.entries(env).filter(([name]) => !/^npm_config_(?:global|location)$/i.test(name))
  const { status } = spawnSync(process.execPath, ['scripts/bootstrap.mjs', 'build:cli'], {
    env: { ...Object.fromEntries(inherited), KEEL_PREPARING: '1' },
    stdio: 'inherit',
  })
  process.exitCode = status ?? 1
}
