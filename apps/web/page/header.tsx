import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { download, post, sessionPath } from './api.ts'
import { useAction } from './hooks.ts'
import { Dialog } from './parts/dialog.tsx'
import { Icon } from './parts/icon.tsx'
import { Failure } from './parts/notices.tsx'
import { hrefOf, navigate, TABS, type Route } from './route.ts'
import { draftKey, fork, titleOf, type Session } from './session.ts'
import { remember } from './storage.ts'

const TAB_NAMES = { chat: 'Chat', inspector: 'Inspector', plugins: 'Plugins' }

export function Header({ route, session, onMenu }: { route: Route; session?: Session; onMenu(): void }): VNode {
  const action = useAction()
  const { parentSession, origin, cwd } = session?.header ?? {}
  return (
    <>
      <header class="top">
        <button class="icon-button drawer-button" aria-label="Sessions" onClick={onMenu}>
          <Icon name="menu" />
        </button>
        <div class="heading">
          <h1 class="truncate">{session ? titleOf(session) : route.id ? 'Session' : 'New session'}</h1>
          <small class="truncate" title={cwd}>
            {parentSession && (
              <a href={hrefOf({ tab: route.tab, id: parentSession })}>
                {origin === 'subagent' ? 'Subagent: open its parent' : 'Fork: open the original'}
              </a>
            )}
            {cwd?.split('/').at(-1)}
          </small>
        </div>
        <nav class="tabs" aria-label="Views">
          {TABS.map((tab, place) => (
            <a
              href={hrefOf({ tab, id: route.id })}
              aria-current={tab === route.tab ? 'page' : undefined}
              title={`Alt+${place + 1}`}
            >
              {TAB_NAMES[tab]}
            </a>
          ))}
        </nav>
        {session && <SessionMenu session={session} run={action.run} />}
      </header>
      {action.error && <Failure message={action.error} onDismiss={action.dismiss} />}
    </>
  )
}

function SessionMenu({ session, run }: { session: Session; run(work: () => Promise<unknown>): void }): VNode {
  const { id, held } = session
  const [confirming, setConfirming] = useState(false)
  const remove = async (): Promise<void> => {
    setConfirming(false)
    await post(sessionPath(id), {}, 'DELETE')
    remember(draftKey(id), '')
    navigate({ tab: 'chat' }, { replace: true })
  }
  const item = (label: string, onClick: () => void, tone?: string): VNode => (
    <button class={tone} popovertarget="session-menu" popovertargetaction="hide" onClick={onClick}>
      {label}
    </button>
  )
  const save = (format: string, extension: string) => (): void =>
    run(() => download(sessionPath(id, `/export?format=${format}`), `${id}.${extension}`))

  return (
    <>
      <button class="icon-button" aria-label="Session actions" popovertarget="session-menu">
        <Icon name="more" />
      </button>
      <div id="session-menu" class="menu" popover="auto">
        {item('Fork', () => run(() => fork(id)))}
        {item('Export as Markdown', save('markdown', 'md'))}
        {item('Export the log', save('jsonl', 'jsonl'))}
        {held && item('Stop and unlock', () => run(() => post(sessionPath(id, '/release'))))}
        {item('Delete…', () => setConfirming(true), 'bad')}
        <small>{id}</small>
      </div>
      {confirming && (
        <Dialog title="Delete this session?" onClose={() => setConfirming(false)}>
          <p>Its log is removed for good. The files that it changed stay as they are.</p>
          <div class="actions">
            <button class="button" onClick={() => setConfirming(false)}>
              Keep it
            </button>
            <button class="button danger" onClick={() => run(remove)}>
              Delete
            </button>
          </div>
        </Dialog>
      )}
    </>
  )
}
