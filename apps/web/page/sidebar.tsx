import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import type { Activity, SessionItem, SessionList } from '../src/protocol.ts'
import { useFetched, useKeys } from './hooks.ts'
import { Icon } from './parts/icon.tsx'
import { Failure } from './parts/notices.tsx'
import { hrefOf, type Route } from './route.ts'
import type { Session } from './session.ts'
import { recall, remember } from './storage.ts'

const PAGE_SIZE = 100
const POLL_MS = 2000
const TYPING_PAUSE_MS = 250
const THEMES = ['system', 'light', 'dark']
const ACTIVITIES: Record<Activity, string> = { idle: '', running: 'Working', waiting: 'Needs you', elsewhere: 'Live' }

interface SidebarProps {
  route: Route
  session: Session | undefined
  /** In a narrow window the sidebar is a drawer. */
  open: boolean
  setOpen(open: boolean): void
}

export function Sidebar({ route, session, open, setOpen }: SidebarProps): VNode {
  const [typed, setTyped] = useState('')
  const [query, setQuery] = useState('')
  const [limit, setLimit] = useState(PAGE_SIZE)
  const search = useRef<HTMLInputElement>(null)
  // A search reads whole logs, so it is repeated only when the session changes.
  const list = useFetched<SessionList>(`sessions?limit=${limit}&q=${encodeURIComponent(query)}`, {
    version: query ? route.id : `${route.id} ${session?.activity}`,
    everyMs: query ? undefined : POLL_MS,
  })

  useEffect(() => {
    const timer = setTimeout(() => setQuery(typed.trim()), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [typed])
  useKeys((event) => {
    if (event.key !== 'k' || !(event.ctrlKey || event.metaKey)) return
    event.preventDefault()
    setOpen(true)
    requestAnimationFrame(() => search.current?.select())
  })
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') return moveFocus(event)
    if (event.key !== 'Escape') return
    event.preventDefault()
    setTyped('')
    setOpen(false)
  }

  const sessions = list.value?.sessions
  return (
    <>
      {open && <div class="scrim" onClick={() => setOpen(false)} />}
      <nav class={open ? 'sidebar open' : 'sidebar'} aria-label="Sessions" onKeyDown={onKeyDown}>
        <div class="brand">
          <img src="/icon.svg" alt="" width="22" height="22" />
          <strong>Keel</strong>
          <ThemeButton />
          <a class="icon-button" href={hrefOf({ tab: 'chat' })} aria-label="New session" title="New session (Alt+N)">
            <Icon name="plus" />
          </a>
        </div>
        <label class="search">
          <Icon name="search" />
          <input
            ref={search}
            type="search"
            placeholder="Search sessions"
            aria-label="Search sessions"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
        <div class="session-list">
          {list.error && list.error.code !== 'OFFLINE' && <Failure message={list.error.message} />}
          {sessions?.length === 0 && <p class="hint">{query ? `No session holds “${query}”.` : 'No sessions yet.'}</p>}
          {sessions?.map((item) => (
            <SessionLink key={item.id} item={item} route={route} />
          ))}
          {list.value?.more && (
            <button class="link" onClick={() => setLimit(limit + PAGE_SIZE)}>
              Show older sessions
            </button>
          )}
        </div>
      </nav>
    </>
  )
}

function SessionLink({ item, route }: { item: SessionItem; route: Route }): VNode {
  const { id, title, cwd, activity, unreadable, excerpt } = item
  const facts = [ageOf(item.updatedAt), cwd?.split('/').at(-1), item.forked && 'fork']
  return (
    <a
      href={hrefOf({ tab: route.tab === 'inspector' ? 'inspector' : 'chat', id })}
      aria-current={id === route.id ? 'page' : undefined}
      title={unreadable ?? title}
    >
      <span class="truncate">{title || 'Untitled session'}</span>
      <small>
        <span class="truncate">{facts.filter(Boolean).join(' · ')}</span>
        {unreadable && <span class="bad">Unreadable</span>}
        {activity !== 'idle' && <span class={`activity ${activity}`}>{ACTIVITIES[activity]}</span>}
      </small>
      {excerpt && <small class="excerpt">{excerpt}</small>}
    </a>
  )
}

function ThemeButton(): VNode {
  const [theme, setTheme] = useState(recall('theme') || 'system')
  document.documentElement.dataset.theme = theme
  const next = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length]!
  const label = `Theme: ${theme}. Switch to ${next}`
  const change = (): void => {
    remember('theme', next)
    setTheme(next)
  }
  return (
    <button class="icon-button" aria-label={label} title={label} onClick={change}>
      <Icon name={theme === 'light' ? 'sun' : theme === 'dark' ? 'moon' : 'contrast'} />
    </button>
  )
}

function moveFocus(event: KeyboardEvent): void {
  const stops = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>('input, .session-list > a')]
  event.preventDefault()
  stops[stops.indexOf(event.target as HTMLElement) + (event.key === 'ArrowDown' ? 1 : -1)]?.focus()
}

function ageOf(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000)
  if (minutes < 60) return minutes < 1 ? 'Just now' : `${minutes} min ago`
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`
  return new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium' })
}
