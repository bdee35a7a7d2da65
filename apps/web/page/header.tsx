import type { VNode } from 'preact'
import { useContext, useState } from 'preact/hooks'
import { download, post, sessionPath } from './api.ts'
import { Slot } from './halves/slot.tsx'
import { isPluginView, PluginViewLinks } from './halves/views.tsx'
import { useAction } from './hooks.ts'
import { Icon } from './parts/icon.tsx'
import { Failure } from './parts/notices.tsx'
import { hrefOf, TAB_KEYS, type Route, type Tab } from './route.ts'
import { DeleteDialog, RenameDialog } from './session-dialogs.tsx'
import { fork, RelativesContext, titleOf, type Session } from './session.ts'
import { t } from './text.ts'

const TAB_NAMES: Record<Tab, string> = {
  chat: t('Chat'),
  changes: t('Changes'),
  inspector: t('Inspector'),
  plugins: t('Plugins'),
  settings: t('Settings'),
}

export function Header({ route, session, onMenu }: { route: Route; session?: Session; onMenu(): void }): VNode {
  const action = useAction()
  const cwd = session?.header.cwd
  return (
    <>
      <header class="top">
        <button id="drawer-button" class="icon-button drawer-button" aria-label={t('Sessions')} onClick={onMenu}>
          <Icon name="menu" />
        </button>
        <div class="heading">
          <h1 class="truncate">
            {session ? titleOf(session) : route.id ? t('Session') : route.batches ? t('Batches') : t('New session')}
          </h1>
          <small class="truncate" title={cwd}>
            {cwd?.split('/').at(-1)}
          </small>
        </div>
        <nav class="tabs" aria-label={t('Views')}>
          {(Object.keys(TAB_NAMES) as Tab[]).map((tab) => (
            <a
              href={hrefOf({ tab, id: route.id })}
              aria-current={tab === route.tab && !isPluginView(route) && !route.batches ? 'page' : undefined}
              title={`Alt+${TAB_KEYS[tab]}`}
            >
              {TAB_NAMES[tab]}
            </a>
          ))}
          <PluginViewLinks route={route} />
        </nav>
        {session && <Slot name="conversation.session.header.actions" />}
        {session && <SessionMenu session={session} run={action.run} />}
      </header>
      {session && <Origin session={session} tab={route.tab} />}
      {action.error && <Failure message={action.error} onDismiss={action.dismiss} />}
    </>
  )
}

/** Where a fork or a subagent came from. It has a line of its own, so that a long title cannot push it out. */
function Origin({ session: { header }, tab }: { session: Session; tab: Tab }): VNode | null {
  const { parent } = useContext(RelativesContext)
  if (!parent) return null
  const isSubagent = header.origin === 'subagent'
  const item = parent.call === undefined ? undefined : `call-${parent.call}`
  return (
    <p class="origin">
      <span class="label">{isSubagent ? t('Subagent of') : t('Fork of')}</span>
      <a class="truncate" href={hrefOf({ tab: tab === 'inspector' ? tab : 'chat', id: parent.id, item })}>
        {parent.title || t('Untitled session')}
      </a>
      {!isSubagent && parent.cwd !== header.cwd && (
        <span class="warn">
          {t('The folder {gone} was gone, so this fork works in {cwd}.', { gone: parent.cwd, cwd: header.cwd })}
        </span>
      )}
    </p>
  )
}

function SessionMenu({ session, run }: { session: Session; run(work: () => Promise<unknown>): void }): VNode {
  const { id, held, header } = session
  const [dialog, setDialog] = useState<'rename' | 'delete'>()
  const item = (label: string, onClick: () => void, tone?: string): VNode => (
    <button class={tone} popovertarget="session-menu" popovertargetaction="hide" onClick={onClick}>
      {label}
    </button>
  )
  const save = (format: string, extension: string) => (): void =>
    run(() => download(sessionPath(id, `/export?format=${format}`), `${id}.${extension}`))
  const dialogProps = { id, title: titleOf(session), opener: '#session-actions', onClose: () => setDialog(undefined) }

  return (
    <>
      <button id="session-actions" class="icon-button" aria-label={t('Session actions')} popovertarget="session-menu">
        <Icon name="more" />
      </button>
      <div id="session-menu" class="menu" popover="auto" onKeyDown={moveInMenu}>
        <button autofocus popovertarget="session-menu" popovertargetaction="hide" onClick={() => run(() => fork(id))}>
          {t('Fork')}
        </button>
        {header.origin !== 'subagent' && item(t('Rename…'), () => setDialog('rename'))}
        {item(t('Export as Markdown'), save('markdown', 'md'))}
        {item(t('Export the log'), save('jsonl', 'jsonl'))}
        {held && item(t('Stop and unlock'), () => run(() => post(sessionPath(id, '/release'))))}
        {item(t('Delete…'), () => setDialog('delete'), 'bad')}
        <small>{id}</small>
      </div>
      {dialog === 'rename' && <RenameDialog {...dialogProps} />}
      {dialog === 'delete' && <DeleteDialog {...dialogProps} />}
    </>
  )
}

function moveInMenu(event: KeyboardEvent): void {
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!move) return
  event.preventDefault()
  const items = [...(event.currentTarget as HTMLElement).querySelectorAll('button')]
  items.at((items.indexOf(event.target as HTMLButtonElement) + move) % items.length)?.focus()
}
