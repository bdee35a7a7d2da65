import type { ComponentChildren, VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'

interface DialogProps {
  title: string
  /** A selector for what gets the focus afterwards. By default it is what had the focus before. */
  opener?: string
  onClose(): void
  children: ComponentChildren
}

/** Modal for as long as it is rendered. Esc, or a click beside it, closes it. */
export function Dialog({ title, opener, onClose, children }: DialogProps): VNode {
  const ref = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const dialog = ref.current!
    const before = opener ? document.querySelector(opener) : document.activeElement
    dialog.showModal()
    return () => {
      dialog.close()
      if (before instanceof HTMLElement) before.focus()
    }
  }, [])
  return (
    <dialog
      ref={ref}
      aria-label={title}
      onClose={onClose}
      // The second half of a double click that opened it lands beside it.
      onClick={({ target, detail }) => target === ref.current && detail <= 1 && onClose()}
    >
      <div>
        <h2>{title}</h2>
        {children}
      </div>
    </dialog>
  )
}
