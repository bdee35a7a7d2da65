import type { VNode } from 'preact'
import { useEffect, useErrorBoundary, useState } from 'preact/hooks'
import type { Choices } from '../src/protocol.ts'
import { post, type ApiError } from './api.ts'
import { Batches } from './batches/batches.tsx'
import { Changes } from './changes/changes.tsx'
import { Chat } from './chat/chat.tsx'
import { draftOf, useDraft } from './drafts.ts'
import { HalvesRoot } from './halves/slot.tsx'
import { isPluginView, PluginView } from './halves/views.tsx'
import { Header } from './header.tsx'
import { useAction, useFetched, useKeys } from './hooks.ts'
import { Inspector } from './inspector/inspector.tsx'
import { Plugins } from './inspector/plugins.tsx'
import { Empty } from './parts/notices.tsx'
import { hrefOf, navigate, TAB_KEYS, TABS, useRoute, type Route } from './route.ts'
import { DeleteDialog } from './session-dialogs.tsx'
import { RelativesContext, titleOf, useRelatives, useSession, type Session } from './session.ts'
import { Settings } from './settings/settings.tsx'
import { Sidebar } from './sidebar.tsx'
import { t, tx } from './text.ts'

const CHOICES_POLL_MS = 5000
const COMMAND = <code>dsh web</code>

export function App(): VNode {
  const route = useRoute()
  const { session, error } = useSession(route.id)
  const relatives = useRelatives(session)
  const accepting = useAction()
  const choicesPath = route.id ? `choices?session=${encodeURIComponent(route.id)}` : 'choices'
  const choices = useFetched<Choices>(choicesPath, {
    version: `${session?.held} ${accepting.busy}`,
    everyMs: CHOICES_POLL_MS,
  })
  const [drawerOpen, setDrawerOpen] = useState(false)
  const title = session && `${session.activity === 'waiting' ? '● ' : ''}${titleOf(session).slice(0, 60)}`

  useEffect(() => setDrawerOpen(false), [route])
  useEffect(() => void (document.title = title ? `${title} · Keel` : 'Keel'), [title])
  useKeys((event) => {
    if (!event.altKey || event.ctrlKey || event.metaKey) return
    // On a Mac, Option with a key is how many characters are typed.
    if (event.target instanceof HTMLTextAreaElement && !/^\w$/.test(event.key)) return
    const tab = TABS.find((each) => event.code === `Digit${TAB_KEYS[each]}`)
    if (!tab && event.code !== 'KeyN') return
    event.preventDefault()
    navigate(tab ? { tab, id: route.id } : { tab: 'chat' })
  })

  if (choices.error?.code === 'UNAUTHORIZED') {
    return (
      <Empty title={t('This page needs its token')}>
        {tx('Open the address that {command} printed in the terminal. It is new each time the server starts.', {
          command: COMMAND,
        })}
      </Empty>
    )
  }
  const offline = (session ? error : (error ?? choices.error))?.code === 'OFFLINE'
  const failedRows = choices.value?.failedRows ?? []
  return (
    <RelativesContext.Provider value={relatives}>
      <div class="app">
        <Sidebar route={route} session={session} open={drawerOpen} setOpen={setDrawerOpen} />
        <main tabIndex={-1}>
          <Header key={route.id} route={route} session={session} onMenu={() => setDrawerOpen(true)} />
          {offline && (
            <p class="banner warn" role="status">
              {tx('The connection to {command} is lost. Trying again…', { command: COMMAND })}
            </p>
          )}
          {failedRows.length > 0 && (
            <p class="banner bad" role="alert">
              <span>{t('These plugins did not start: {names}.', { names: failedRows.join(', ') })}</span>
              <a href={hrefOf({ tab: 'plugins', id: route.id })}>{t('See why')}</a>
              <button class="button" onClick={() => accepting.run(() => post('plugins/accept'))}>
                {t('Go on without them')}
              </button>
            </p>
          )}
          <Body key={`${route.tab}/${route.id}`} {...{ route, session, error, choices: choices.value }} />
        </main>
        <HalvesRoot id={route.id} session={session} />
      </div>
    </RelativesContext.Provider>
  )
}

interface BodyProps {
  route: Route
  session: Session | undefined
  error: ApiError | undefined
  choices: Choices | undefined
}

function Body({ route, session, error, choices }: BodyProps): VNode {
  const [crash] = useErrorBoundary() as [unknown, unknown]
  if (crash) return <Empty title={t('This view cannot be shown')}>{String(crash)}</Empty>
  if (route.batches) return <Batches ids={route.batches} />
  if (route.tab === 'plugins') return <Plugins />
  if (route.tab === 'settings') return <Settings />
  if (error && error.code !== 'OFFLINE') return <Unopened id={route.id!} error={error} />
  if (isPluginView(route)) return <PluginView route={route} />
  if (route.tab === 'chat') return <Chat route={route} session={session} choices={choices} />
  if (route.id && !session) return <p class="loading">{t('Opening the session…')}</p>
  if (route.tab === 'changes') return <Changes session={session} item={route.item} />
  if (session?.steps.length) return <Inspector session={session} item={route.item} />
  return (
    <Empty title={t('Nothing to inspect yet')}>
      {t('Once a session has taken a step, its timeline, requests and tokens appear here.')}
    </Empty>
  )
}

function Unopened({ id, error }: { id: string; error: ApiError }): VNode {
  const [isDeleting, setDeleting] = useState(false)
  const isMissing = error.code === 'SESSION_NOT_FOUND'
  const draft = useDraft(id)
  const { text, images } = draft.content
  const moveDraft = (): void => {
    draftOf().prepend(text, images)
    draft.update({ text: '', images: [] })
  }
  return (
    <>
      <Empty title={isMissing ? t('No such session') : t('This session cannot be opened')}>
        {error.message}
        <a class="button" href={hrefOf({ tab: 'chat' })} onClick={moveDraft}>
          {text || images.length > 0 ? t('Start a new session with what you typed') : t('Start a new session')}
        </a>
        {!isMissing && (
          <button class="button" onClick={() => setDeleting(true)}>
            {t('Delete…')}
          </button>
        )}
      </Empty>
      {isDeleting && <DeleteDialog id={id} onClose={() => setDeleting(false)} />}
    </>
  )
}
