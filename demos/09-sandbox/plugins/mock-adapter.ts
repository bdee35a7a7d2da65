import type { Context } from '@deepseek-ai/cordis'
import { callTool, say, ScriptedModel } from '@dsh-keel/dsh-testkit'

export const name = 'mock-adapter'
export const inject: string[] = ['llm']

const runTest = { command: 'node test.mjs', description: 'Run the test' }
const escape = { command: 'echo hi > ../escaped.txt', description: 'Write outside the workspace' }

export function apply(ctx: Context): void {
  const model = new ScriptedModel([
    callTool('bash', runTest),
    callTool('grep', { pattern: 'function median' }),
    callTool('read', { file_path: 'median.mjs' }),
    callTool('edit', { file_path: 'median.mjs', old_string: 'toSorted()', new_string: 'toSorted((a, b) => a - b)' }),
    callTool('bash', runTest),

    callTool('bash', escape),
    callTool('write', { file_path: '.git/hooks/pre-commit', content: '#!/bin/sh\necho hi\n' }),
    callTool('bash', { ...escape, sandbox_permissions: 'danger-full-access', justification: 'To leave a note.' }),
    say('median sorted its numbers as text. That is fixed.'),
  ])
  ctx.llm.registerAdapter(['mock'], model)
}
