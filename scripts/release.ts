// Versions, builds and publishes every package; see docs/releasing.md.
// It works in a new worktree, so that only committed files are published and a failed build changes nothing.
import { spawnSync } from 'node:child_process'
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { stamp } from './lib/stamp.ts'
import { listPackages, ROOT } from './lib/workspace.ts'

const USAGE = 'Usage: npm run release -- --registry URL [--repository URL] [--provenance]'
/** Plugins ask for `^0.1.0-rc.6`. */
const ALLOWED_VERSION = /^0\.1\.0-rc\.\d+$/

interface Options {
  readonly registry: string
  readonly repository: string | undefined
  readonly provenance: boolean
}

function readOptions(): Options {
  const { registry, repository, provenance } = parseArgs({
    options: { registry: { type: 'string' }, repository: { type: 'string' }, provenance: { type: 'boolean' } },
  }).values
  if (!registry) throw new Error(`There is no default registry.\n${USAGE}`)
  for (const url of [registry, repository]) {
    if (url !== undefined && !/^https?:\/\/\S+$/.test(url)) throw new Error(`"${url}" is not an http(s) URL.\n${USAGE}`)
  }
  if (provenance && !repository) throw new Error(`--provenance needs --repository.\n${USAGE}`)
  return { registry, repository: repository?.replace(/(?:\.git)?\/?$/, ''), provenance: provenance ?? false }
}

function run(cwd: string, command: string, args: string[], stdout: 'inherit' | 'pipe' = 'inherit'): string {
  // A worktree would otherwise share the checkout's cache, whose entries can hold the output of deleted sources.
  const env = { TURBO_CACHE_DIR: join(cwd, '.turbo'), TURBO_TELEMETRY_DISABLED: '1', ...process.env }
  const result = spawnSync(command, args, { cwd, env, encoding: 'utf8', stdio: ['inherit', stdout, 'inherit'] })
  if (result.status !== 0) throw result.error ?? new Error(`"${command} ${args.join(' ')}" failed.`)
  return result.stdout
}

const git = (cwd: string, ...args: string[]): string => run(cwd, 'git', args, 'pipe').trim()

/** Applies and commits the pending changesets, if there are any. Returns the version that all packages then have. */
function applyChangesets(stage: string): string {
  run(stage, 'pnpm', ['exec', 'changeset', 'version'])
  const versions = [...new Set(listPackages(stage).map(({ manifest }) => manifest.version))]
  const version = versions.join(' and ')
  if (!ALLOWED_VERSION.test(version)) {
    throw new Error(
      `The packages would be ${version}, but plugins need them all at one 0.1.0-rc.N. ` +
        'Look for a major changeset, or one of our packages among the peers of another. Nothing was changed.',
    )
  }
  if (git(stage, 'status', '--porcelain')) {
    // Each new version has the models and prices of its day.
    run(stage, 'pnpm', ['run', 'catalog'])
    git(stage, 'add', '--all')
    git(stage, 'commit', '--message', `Release ${version}`)
  }
  return version
}

function release(stage: string, { registry, repository, provenance }: Options): void {
  run(stage, 'pnpm', ['install', '--frozen-lockfile', '--prefer-offline', '--prod=false'])
  const version = applyChangesets(stage)
  const tag = `v${version}`
  const commit = git(stage, 'rev-parse', 'HEAD')
  if (git(ROOT, 'tag', '--list', tag) && git(ROOT, 'rev-parse', `${tag}^{commit}`) !== commit) {
    throw new Error(`${version} was released from another commit. Describe what is new with "npx changeset".`)
  }
  run(stage, 'pnpm', ['run', 'build'])

  // The version is recorded first, so that a second run finishes a publish that broke off.
  git(ROOT, 'merge', '--ff-only', commit)
  if (!git(ROOT, 'tag', '--list', tag)) git(ROOT, 'tag', '--annotate', '--message', version, tag)

  for (const pkg of listPackages(stage)) stamp(pkg, repository ? { url: repository, tag } : undefined)
  // A registry that the user has set for our scope would beat --registry.
  appendFileSync(join(stage, '.npmrc'), `\n@dsh-keel:registry=${registry}\n`)
  // `changeset publish` may tag an rc as `latest`. pnpm goes in dependency order, and skips what is already there.
  const flags = ['--tag', 'rc', '--access', 'public', '--registry', registry, '--no-git-checks', '--loglevel', 'warn']
  run(stage, 'pnpm', ['--recursive', 'publish', ...flags, ...(provenance ? ['--provenance'] : [])])
  console.log(`${version} is on ${registry} under the tag rc. Now run: git push --follow-tags`)
}

try {
  const options = readOptions()
  if (git(ROOT, 'status', '--porcelain')) throw new Error('Only committed work is released. Commit or stash the rest.')
  const stage = mkdtempSync(join(tmpdir(), 'keel-release-'))
  try {
    git(ROOT, 'worktree', 'add', '--quiet', '--detach', stage)
    release(stage, options)
  } finally {
    rmSync(stage, { recursive: true, force: true })
    git(ROOT, 'worktree', 'prune')
  }
} catch (error) {
  console.error(`release: ${error instanceof Error ? error.message : error}`)
  process.exitCode = 1
}
