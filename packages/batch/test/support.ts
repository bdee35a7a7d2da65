import { execFileSync } from 'node:child_process'
import { startStrictServer, type StrictServer, type StrictServerOptions } from '@dsh-keel/dsh-testkit/strict-server'
import { onTestFinished } from 'vitest'
import type { Scratch } from '../../../test/support/index.ts'
import type { TaskResult } from '../src/results.ts'
import { shellModel } from './shell-model.ts'

export const jsonl = (...rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('')

export function git(cwd: string, ...args: string[]): string {
  return execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@localhost', ...args], {
    cwd,
    encoding: 'utf8',
  }).trim()
}

export function commitAll(cwd: string): string {
  for (const args of [
    ['-c', 'init.defaultBranch=main', 'init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'work'],
  ])
    git(cwd, ...args)
  return git(cwd, 'rev-parse', 'HEAD')
}

/** The model's server, and the flags that choose it. */
export async function serveModel(options: StrictServerOptions = {}): Promise<StrictServer & { flags: string[] }> {
  const server = await startStrictServer({ script: shellModel, ...options })
  onTestFinished(() => server.close())
  return { ...server, flags: ['--base-url', `${server.url}/v1`, '--model', 'test-model'] }
}

/** The lines of `results.jsonl`, sorted by id. */
export function resultsIn(box: Scratch, dir = 'tasks-results'): TaskResult[] {
  const lines = box.read(`${dir}/results.jsonl`).split('\n').filter(Boolean)
  return lines.map((line): TaskResult => JSON.parse(line)).sort((a, b) => a.id.localeCompare(b.id))
}

export const statusesIn = (box: Scratch, dir?: string): string[] =>
  resultsIn(box, dir).map(({ id, status }) => `${id} ${status}`)

/** The files that a task's diff names. */
export const changedIn = (box: Scratch, id: string): string[] | null =>
  box.read(`tasks-results/diffs/${id}.diff`).match(/(?<=^diff --git a\/)\S+/gm)
