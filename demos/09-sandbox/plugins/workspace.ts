import { execFileSync } from 'node:child_process'
import { cpSync, rmSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

export const name = 'workspace'

const IDENTITY = ['-c', 'user.name=demo', '-c', 'user.email=demo@example.invalid', '-c', 'commit.gpgsign=false']

/** Makes `workspace/`, a fresh git repository that holds the project with its bug, and moves the run there. */
export function apply(): void {
  const workspace = fileURLToPath(new URL('../workspace', import.meta.url))
  rmSync(workspace, { recursive: true, force: true })
  cpSync(new URL('../project', import.meta.url), workspace, { recursive: true })
  process.chdir(workspace)
  execFileSync('git', ['init', '--quiet'])
  execFileSync('git', ['add', '.'])
  execFileSync('git', [...IDENTITY, 'commit', '--quiet', '--message', 'Add median'])
}
