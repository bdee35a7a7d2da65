import type { VNode } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import type { Choices } from '../../src/protocol.ts'
import { focusView, isTextBox } from '../input.ts'
import { Empty } from '../parts/notices.tsx'
import type { Route } from '../route.ts'
import type { Session } from '../session.ts'
import { t, tx } from '../text.ts'
import { useUnsentAnswers } from './answers.ts'
import { Composer } from './composer.tsx'
import { Jobs } from './jobs.tsx'
import { PromptCard } from './prompts.tsx'
import { Todos } from './todos.tsx'
import { Transcript } from './transcript.tsx'

interface ChatProps {
  route: Route
  /** Absent while it loads, and for a route without an id, where the first message starts one. */
  session: Session | undefined
  choices: Choices | undefined
}

export function Chat({ route: { id, item }, session, choices }: ChatProps): VNode {
  const [prompt] = session?.prompts ?? []
  useUnsentAnswers(session)
  useLayoutEffect(() => void (isTextBox(document.activeElement) || focusView()), [])
  return (
    <>
      {session?.rows.length ? (
        <Transcript session={session} item={item} />
      ) : id && !session ? (
        <p class="loading">{t('Opening the session…')}</p>
      ) : (
        <Empty title={t('What shall we work on?')}>
          {tx('The agent works in {folder}. Describe a task, or type {slash} for commands.', {
            folder: <code>{choices?.cwd ?? '…'}</code>,
            slash: <kbd>/</kbd>,
          })}
        </Empty>
      )}
      {session && <Jobs session={session} />}
      <div class="dock column">
        {session?.folderIsGone && (
          <p class="banner warn">
            {t('The folder {cwd} no longer exists. A fork of this session works where the server started.', {
              cwd: session.header.cwd,
            })}
          </p>
        )}
        {session && !prompt && <Todos todos={session.status.todos} />}
        {prompt && <PromptCard key={prompt.id} prompt={prompt} />}
        {session?.activity === 'elsewhere' ? (
          <p class="banner" role="status">
            <span class="activity elsewhere">{t('Live')}</span>
            {t('Process {pid} is writing this session. You can continue here when it ends, or fork it now.', {
              pid: session.holderPid,
            })}
          </p>
        ) : session?.header.origin === 'subagent' ? (
          <p class="banner">{t('This is a subagent’s session. Fork it to go on yourself.')}</p>
        ) : (
          <Composer id={id} session={session} choices={choices} />
        )}
      </div>
    </>
  )
}
