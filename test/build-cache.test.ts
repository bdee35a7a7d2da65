import { execFile } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { promisify } from 'node:util'
import { expect, it } from 'vitest'
import { listPackages, ROOT } from '../scripts/lib/workspace.ts'

interface Task {
  taskId: string
  directory: string
  command: string
  inputs: Record<string, string>
}

const stdoutOf = async (command: string, ...args: string[]): Promise<string> =>
  (await promisify(execFile)(command, args, { cwd: ROOT, maxBuffer: Infinity, env: ENV })).stdout
const ENV = { ...process.env, TURBO_TELEMETRY_DISABLED: '1' }
const INSTALLED_SEPARATELY = ['llm-cloud', 'otel', 'session-persistence-postgres', 'temporal']

const sourcesOf = (path: string): string[] =>
  readdirSync(join(ROOT, path, 'src')).flatMap((file) => (file.endsWith('.ts') ? `${path}/src/${file}` : []))

// Turbo hashes a task together with all that it depends on, which is what a dry run lists.
it("the CLI's cache key covers every package that it bundles, and building it compiles none of them", async () => {
  const plan = await stdoutOf(join(ROOT, 'node_modules/.bin/turbo'), 'run', '@dsh-keel/dsh#build', '--dry=json')
  const tasks: Task[] = JSON.parse(plan).tasks
  const hashed = tasks.flatMap(({ directory, inputs }) => Object.keys(inputs).map((file) => join(directory, file)))

  const libraries = listPackages(ROOT).filter(
    ({ path }) => path !== 'apps/cli' && !INSTALLED_SEPARATELY.includes(basename(path)),
  )
  const expected = [
    ...libraries.flatMap(({ path }) => [`${path}/package.json`, ...sourcesOf(path)]),
    'apps/cli/bundles/base.yml',
    'apps/cli/scripts/build.ts',
    'apps/cli/src/bundle.ts',
    'apps/web/page/index.html',
  ]
  expect(expected.filter((file) => !hashed.includes(file))).toEqual([])
  expect(tasks.filter(({ command }) => command !== '<NONEXISTENT>').map(({ taskId }) => taskId)).toEqual([
    '@dsh-keel/dsh#build',
    '@dsh-keel/dsh-web#build:page',
  ])
})
