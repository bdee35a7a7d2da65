import type { ComponentChildren, VNode } from 'preact'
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
  return (
    <p class="banner bad" role="alert">
      <span>{message}</span>
      {onDismiss && (
        <button class="icon-button" aria-label="Dismiss" onClick={onDismiss}>
          <Icon name="cross" />
        </button>
      )}
    </p>
  )
}
