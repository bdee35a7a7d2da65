import type { VNode } from 'preact'
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { Activity, SessionItem, SessionList } from '../src/protocol.ts'
import { BatchesLink } from './batches/batches.tsx'
import { Slot } from './halves/slot.tsx'
import { useAction, useFetched, useKeys } from './hooks.ts'
import { focusView } from './input.ts'
import { NotificationButton, useNotifications, useNotificationSetting } from './notifications.tsx'
import { Icon } from './parts/icon.tsx'
import { Failure } from './parts/notices.tsx'
import { hrefOf, type Route } from './route.ts'
import { shortId, type Session } from './session.ts'
import { recall, remember } from './storage.ts'
import { t } from './text.ts'

const PAGE_SIZE = 100
const POLL_MS = 2000
const TYPING_PAUSE_MS = 250
const THEMES = { system: t('system'), light: t('light'), dark: t('dark') }
const ACTIVITIES: Record<Activity, string> = {
  idle: '',
  running: t('Working'),
  waiting: t('Needs you'),
  elsewhere: t('Live'),
}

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
  const notifications = useNotificationSetting()
  const toggling = useAction()
  const latest = useFetched<SessionList>(`sessions?limit=${limit}`, {
    version: `${route.id} ${session?.activity} ${session?.status.title}`,
    everyMs: POLL_MS,
    whenHidden: notifications.isOn,
  })
  // A search reads whole logs, so it is repeated only when another session is opened.
  const found = useFetched<SessionList>(query ? `sessions?limit=${limit}&q=${encodeURIComponent(query)}` : undefined, {
    version: route.id,
  })
  const list = query ? found : latest
  useNotifications(notifications.isOn, latest.value?.sessions, route.id)

  useLayoutEffect(() => void (open && search.current!.select()), [open])
  useEffect(() => {
    const timer = setTimeout(() => setQuery(typed.trim()), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [typed])
  useKeys((event) => {
    if (event.key !== 'k' || !(event.ctrlKey || event.metaKey)) return
    event.preventDefault()
    setOpen(true)
    search.current!.select()
  })
  const close = (): void => {
    setOpen(false)
    focusView()
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') return moveFocus(event)
    if (event.key !== 'Escape') return
    event.preventDefault()
    if (typed) setTyped('')
    else close()
  }
  // The drawer covers the view, so it closes when the focus goes there.
  const onFocusOut = ({ currentTarget, relatedTarget }: FocusEvent): void => {
    if (relatedTarget && !(currentTarget as Element).contains(relatedTarget as Element)) setOpen(false)
  }

  // What a search found gets its present state from the list, which has every session that is at work near its top.
  const present = new Map(latest.value?.sessions.map((item) => [item.id, item]))
  const sessions = list.value?.sessions.map((item) => ({
    ...(present.get(item.id) ?? { ...item, activity: 'idle' as const }),
    excerpt: item.excerpt,
  }))
  const folders = [...new Set(sessions?.flatMap(({ cwd }) => cwd ?? []))]
  return (
    <>
      {open && <div class="scrim" onClick={close} />}
      <nav
        class={open ? 'sidebar open' : 'sidebar'}
        aria-label={t('Sessions')}
        onKeyDown={onKeyDown}
        onFocusOut={onFocusOut}
      >
        <div class="brand">
          <img src="/icon.svg" alt="" width="22" height="22" />
          <strong>Keel</strong>
          <NotificationButton isOn={notifications.isOn} onClick={() => toggling.run(notifications.toggle)} />
          <ThemeButton />
          <a
            class="icon-button"
            href={hrefOf({ tab: 'chat' })}
            aria-label={t('New session')}
            title={`${t('New session')} (Alt+N)`}
          >
            <Icon name="plus" />
          </a>
        </div>
        <label class="search">
          <Icon name="search" />
          <input
            ref={search}
            type="search"
            placeholder={t('Search sessions')}
            aria-label={t('Search sessions')}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
        <div class="session-list">
          {toggling.error && <Failure message={toggling.error} onDismiss={toggling.dismiss} />}
          {list.error && list.error.code !== 'OFFLINE' && <Failure message={list.error.message} />}
          {sessions?.length === 0 && (
            <p class="hint">{query ? t('No session holds “{query}”.', { query }) : t('No sessions yet.')}</p>
          )}
          {sessions?.map((item) => (
            <SessionLink key={item.id} item={item} route={route} folders={folders} />
          ))}
          {list.value?.more && (
            <button class="link" onClick={() => setLimit(limit + PAGE_SIZE)}>
              {t('Show older sessions')}
            </button>
          )}
        </div>
        <BatchesLink route={route} />
        <Slot name="sidebar.footer.action" props={{ wide: true }} />
      </nav>
    </>
  )
}

function SessionLink({ item, route, folders }: { item: SessionItem; route: Route; folders: readonly string[] }): VNode {
  const { id, title, cwd, activity, unreadable, excerpt } = item
  const facts = [
    ageOf(item.updatedAt),
    item.forked && t('fork {id}', { id: shortId(id) }),
    cwd && distinctEnd(cwd, folders),
  ]
  return (
    <a
      href={hrefOf({ tab: route.tab === 'plugins' || route.tab === 'settings' ? 'chat' : route.tab, id })}
      aria-current={id === route.id ? 'page' : undefined}
      title={[unreadable ?? title, cwd, id].filter(Boolean).join('\n')}
    >
      <span class="truncate">{title || t('Untitled session')}</span>
      <small>
        <span class="truncate">{facts.filter(Boolean).join(' · ')}</span>
        {unreadable && <span class="bad">{t('Unreadable')}</span>}
        {activity !== 'idle' && <span class={`activity ${activity}`}>{ACTIVITIES[activity]}</span>}
      </small>
      {excerpt && <small class="excerpt">{excerpt}</small>}
    </a>
  )
}

/** The shortest end of a folder's path that none of the others has. */
function distinctEnd(folder: string, all: readonly string[]): string {
  const names = folder.split('/')
  const ends = names.map((_, place) => names.slice(-1 - place).join('/'))
  return ends.find((end) => !all.some((other) => other !== folder && other.endsWith(`/${end}`))) ?? folder
}

function ThemeButton(): VNode {
  const [theme, setTheme] = useState((recall('theme') || 'system') as keyof typeof THEMES)
  document.documentElement.dataset.theme = theme
  const next = theme === 'system' ? 'light' : theme === 'light' ? 'dark' : 'system'
  const label = t('Theme: {theme}. Switch to {next}', { theme: THEMES[theme], next: THEMES[next] })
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
  if (minutes < 60) return minutes < 1 ? t('Just now') : t('{n} min ago', { n: minutes })
  if (minutes < 24 * 60) return t('{n} h ago', { n: Math.floor(minutes / 60) })
  return new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium' })
}
