import type { ComponentChildren, VNode } from 'preact'
import { t } from '../text.ts'
import { Icon } from './icon.tsx'

/** Fills a view that has nothing to show, and says why. */
export function Empty({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <img src="/icon.svg" alt="" width="40" height="40" />
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  )
}

export function Failure({ message, onDismiss }: { message: string; onDismiss?(): void }): VNode {
  return <Notice text={message} isBad onDismiss={onDismiss} />
}

/** Stands in for something that is being fetched, or says why it could not be. */
export function Unfetched({ error, label = t('Loading…') }: { error: Error | undefined; label?: string }): VNode {
  return error ? <Failure message={error.message} /> : <p class="hint">{label}</p>
}

export function Notice({ text, isBad, onDismiss }: { text: string; isBad?: boolean; onDismiss?(): void }): VNode {
  return (
    <p class={isBad ? 'banner bad' : 'banner'} role={isBad ? 'alert' : 'status'}>
      <span class="plain">{text}</span>
      {onDismiss && (
        <button class="icon-button" aria-label={t('Dismiss')} onClick={onDismiss}>
          <Icon name="cross" />
        </button>
      )}
    </p>
  )
}
