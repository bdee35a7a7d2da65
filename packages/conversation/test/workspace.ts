import * as approval from '@dsh-keel/dsh-approval'
import * as permission from '@dsh-keel/dsh-approval/permission'
import * as questions from '@dsh-keel/dsh-approval/questions'
import * as bashSandbox from '@dsh-keel/dsh-bash-sandbox'
import * as commands from '@dsh-keel/dsh-commands'
import * as fsLocal from '@dsh-keel/dsh-fs/local'
import * as planMode from '@dsh-keel/dsh-plan-mode'
import * as sandboxLocal from '@dsh-keel/dsh-sandbox-local'
import * as sandboxPolicy from '@dsh-keel/dsh-sandbox-policy'
import Jsonl from '@dsh-keel/dsh-session-persistence-jsonl'
import { callTool } from '@dsh-keel/dsh-testkit'
import * as toolBash from '@dsh-keel/dsh-tool-bash'
import * as toolFs from '@dsh-keel/dsh-tool-fs'
import { onTestFinished, vi } from 'vitest'
import { start } from '../../../test/app.ts'
import { scratch } from '../../../test/support/index.ts'
import { openConversation } from '../src/index.ts'

export const bash = (command, more = {}) => callTool('bash', { command, description: 'Test', ...more })

/** The text of each tool result in a conversation's log. */
export const resultsOf = ({ session }) =>
  session.eventsOfType('tool/result').map(({ data }) => data.message.content[0].content[0].text)

/** An app with the stock tools in the real sandbox. */
export async function startWorkspace({ plugins = [], ...options } = {}) {
  const { root, cwd, dshHome } = scratch()
  vi.stubEnv('DSH_HOME', dshHome)
  onTestFinished(() => void vi.unstubAllEnvs())
  const app = await start({
    ...options,
    cwd,
    plugins: [
      [Jsonl, { root: `${dshHome}/sessions` }],
      commands,
      sandboxLocal,
      [sandboxPolicy, { workspaceRoot: cwd }],
      bashSandbox,
      fsLocal,
      approval,
      permission,
      questions,
      planMode,
      toolBash,
      toolFs,
      ...plugins,
    ],
  })
  return { ...app, root, open: (request, more) => openConversation(app.ctx, request, { cwd, ...more }) }
}
