import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { ActionArgs } from '@dsh-keel/dsh-command-line'
import { onAbort, usageError } from '@dsh-keel/dsh-common'
import type { HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { statOf } from '@dsh-keel/dsh-loader'
import { startChild } from '@dsh-keel/dsh-subprocess/process'

const TEST_FILE = /\.test\.[cm]?[jt]s$/
const SKIPPED_FOLDER = /^(?:\.|(?:node_modules|lib|dist)$)/

/** Runs `node --test` with this installation's module hooks, so that tests import what the plugin will. */
export async function test(cli: Cli, { words }: ActionArgs): Promise<number> {
  if (cli.json) throw usageError('dsh plugin test has no --json. Its exit code says whether the tests passed.')
  const files = (words.length > 0 ? words : ['.']).flatMap((path) => {
    const stat = statOf(path)
    if (!stat) throw usageError(`There is no file or folder ${path}.`)
    return stat.isDirectory() ? testFilesIn(path) : path
  })
  if (files.length === 0) throw usageError('Found no *.test.ts or *.test.js file to run.')

  const hooks = pathToFileURL(join(cli.installation.dist, 'register.mjs')).href
  const runner = startChild([process.execPath, '--import', hooks, '--test', '--test-reporter=spec', ...files], {
    stdio: ['ignore', 'inherit', 'inherit'],
  })
  onAbort(cli.signal, () => runner.kill())
  const [code] = await once(runner, 'close')
  return code === 0 ? 0 : 1
}

function testFilesIn(dir: string): string[] {
  return readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
    const path = join(dir, entry.name)
    if (entry.isDirectory()) return SKIPPED_FOLDER.test(entry.name) ? [] : testFilesIn(path)
    return TEST_FILE.test(entry.name) ? path : []
  })
}
