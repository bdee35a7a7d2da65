import { execFile } from 'node:child_process'
import { join } from 'node:path'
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

// Turbo hashes a task together with all that it depends on, which is what a dry run lists.
it("the CLI's cache key covers every package, and building it compiles none of them", async () => {
  const plan = await stdoutOf(join(ROOT, 'node_modules/.bin/turbo'), 'run', '@dsh-keel/dsh#build', '--dry=json')
  const tasks: Task[] = JSON.parse(plan).tasks
  const hashed = tasks.flatMap(({ directory, inputs }) => Object.keys(inputs).map((file) => join(directory, file)))

  const libraries = listPackages(ROOT).filter(({ path }) => path !== 'apps/cli')
  const expected = [
    ...libraries.flatMap(({ path }) => [`${path}/package.json`, `${path}/src/index.ts`]),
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
