import type { VNode } from 'preact'
import type { Choices } from '../../src/protocol.ts'
import { Empty } from '../parts/notices.tsx'
import type { Session } from '../session.ts'
import { Composer } from './composer.tsx'
import { PromptCard } from './prompts.tsx'
import { Todos } from './todos.tsx'
import { Transcript } from './transcript.tsx'

/** With no session, the first message starts one. */
export function Chat({ session, choices }: { session: Session | undefined; choices: Choices | undefined }): VNode {
  const [prompt] = session?.prompts ?? []
  return (
    <>
      {session?.rows.length ? (
        <Transcript session={session} />
      ) : (
        <Empty title="What shall we work on?">
          The agent works in <code>{choices?.cwd ?? '…'}</code>. Describe a task, or type <kbd>/</kbd> for commands.
        </Empty>
      )}
      <div class="dock column">
        {session && !prompt && <Todos todos={session.status.todos} />}
        {prompt && <PromptCard key={prompt.id} prompt={prompt} />}
        {session?.activity === 'elsewhere' ? (
          <p class="banner" role="status">
            <span class="activity elsewhere">Live</span>
            Process {session.holderPid} is writing this session. You can continue here when it ends, or fork it now.
          </p>
        ) : session?.header.origin === 'subagent' ? (
          <p class="banner">This is a subagent’s session. Fork it to go on yourself.</p>
        ) : (
          <Composer session={session} choices={choices} />
        )}
      </div>
    </>
  )
}
