import type { VNode } from 'preact'
import { useEffect, useErrorBoundary, useState } from 'preact/hooks'
import type { Choices } from '../src/protocol.ts'
import type { ApiError } from './api.ts'
import { Chat } from './chat/chat.tsx'
import { Header } from './header.tsx'
import { useFetched, useKeys } from './hooks.ts'
import { Inspector } from './inspector/inspector.tsx'
import { Plugins } from './inspector/plugins.tsx'
import { Empty } from './parts/notices.tsx'
import { hrefOf, navigate, TABS, useRoute, type Route } from './route.ts'
import { titleOf, useSession, type Session } from './session.ts'
import { Sidebar } from './sidebar.tsx'

const CHOICES_POLL_MS = 5000

export function App(): VNode {
  const route = useRoute()
  const { session, error } = useSession(route.id)
  const choicesPath = route.id ? `choices?session=${encodeURIComponent(route.id)}` : 'choices'
  const choices = useFetched<Choices>(choicesPath, { version: session?.held, everyMs: CHOICES_POLL_MS })
  const [drawerOpen, setDrawerOpen] = useState(false)
  const title = session && `${session.activity === 'waiting' ? '● ' : ''}${titleOf(session).slice(0, 60)}`

  useEffect(() => setDrawerOpen(false), [route])
  useEffect(() => void (document.title = title ? `${title} · Keel` : 'Keel'), [title])
  useKeys((event) => {
    if (!event.altKey || event.ctrlKey || event.metaKey) return
    // On a Mac, Option with a key is how many characters are typed.
    if (event.target instanceof HTMLTextAreaElement && !/^\w$/.test(event.key)) return
    const tab = TABS[Number(/^Digit(\d)$/.exec(event.code)?.[1]) - 1]
    if (!tab && event.code !== 'KeyN') return
    event.preventDefault()
    navigate(tab ? { tab, id: route.id } : { tab: 'chat' })
  })

  if (choices.error?.code === 'UNAUTHORIZED') {
    return (
      <Empty title="This page needs its token">
        Open the address that <code>dsh web</code> printed in the terminal. It is new each time the server starts.
      </Empty>
    )
  }
  const offline = (session ? error : (error ?? choices.error))?.code === 'OFFLINE'
  return (
    <div class="app">
      <Sidebar route={route} session={session} open={drawerOpen} setOpen={setDrawerOpen} />
      <main>
        <Header key={route.id} route={route} session={session} onMenu={() => setDrawerOpen(true)} />
        {offline && (
          <p class="banner warn" role="status">
            The connection to <code>dsh web</code> is lost. Trying again…
          </p>
        )}
        <Body key={`${route.tab}/${route.id}`} {...{ route, session, error, choices: choices.value }} />
      </main>
    </div>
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
  if (crash) return <Empty title="This view cannot be shown">{String(crash)}</Empty>
  if (route.tab === 'plugins') return <Plugins />
  if (error && error.code !== 'OFFLINE') {
    return (
      <Empty title={error.code === 'SESSION_NOT_FOUND' ? 'No such session' : 'This session cannot be opened'}>
        {error.message}
        <a class="button" href={hrefOf({ tab: 'chat' })}>
          Start a new session
        </a>
      </Empty>
    )
  }
  if (route.id && !session) return <p class="loading">Opening the session…</p>
  if (route.tab === 'chat') return <Chat session={session} choices={choices} />
  if (session?.steps.length) return <Inspector session={session} item={route.item} />
  return (
    <Empty title="Nothing to inspect yet">
      Once a session has taken a step, its timeline, requests and tokens appear here.
    </Empty>
  )
}
