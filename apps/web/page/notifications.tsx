import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import type { SessionItem } from '../src/protocol.ts'
import { Icon } from './parts/icon.tsx'
import { navigate } from './route.ts'
import { recall, remember } from './storage.ts'
import { t } from './text.ts'

export interface Notifications {
  isOn: boolean
  toggle(): Promise<void>
}

export function useNotificationSetting(): Notifications {
  const read = (): boolean => recall('notify') !== '' && globalThis.Notification?.permission === 'granted'
  const [isOn, setOn] = useState(read)
  const toggle = async (): Promise<void> => {
    if (!isOn && (await globalThis.Notification?.requestPermission()) !== 'granted') {
      throw new Error(t('The browser blocks notifications from this page. Allow them in its site settings.'))
    }
    remember('notify', isOn ? '' : 'on')
    setOn(read())
  }
  return { isOn, toggle }
}

/** Tells the desktop when a session starts to wait or finishes, unless the person is looking at that session. */
export function useNotifications(isOn: boolean, sessions: readonly SessionItem[] | undefined, shownId?: string): void {
  const before = useRef<readonly SessionItem[] | undefined>(undefined)
  useEffect(() => {
    const earlier = before.current
    before.current = sessions
    if (!isOn || !earlier) return
    for (const { id, title, activity } of sessions ?? []) {
      const last = earlier.find((item) => item.id === id)?.activity
      // The list is read now and then, so a session may have been through other states, or have begun, in between.
      const hasFinished = activity === 'idle' && (last === 'running' || last === 'waiting')
      const hasNews = hasFinished || (activity === 'waiting' && last !== 'waiting')
      if (!hasNews || (id === shownId && document.hasFocus())) continue
      // With one tag, the notifications of several tabs become one.
      const notification = new Notification(hasFinished ? t('The agent has finished') : t('The agent needs you'), {
        body: title,
        tag: `${id} ${activity}`,
      })
      notification.addEventListener('click', () => {
        window.focus()
        navigate({ tab: 'chat', id })
      })
    }
  }, [sessions])
}

export function NotificationButton({ isOn, onClick }: { isOn: boolean; onClick(): void }): VNode {
  const label = t('Notify me when the agent waits or finishes')
  return (
    <button class="icon-button" aria-label={label} title={label} aria-pressed={isOn} onClick={onClick}>
      <Icon name="bell" />
    </button>
  )
}
