/** @jsxImportSource react */
// The primitives that lie over the page. They use the browser's own dialogs and popovers, so nothing clips them.
import {
  cloneElement,
  isValidElement,
  useEffect,
  useLayoutEffect,
  useRef,
  type KeyboardEvent,
  type ReactNode,
} from 'react'
import { createPortal } from 'react-dom'
import { t } from '../../text.ts'
import { iconNamed } from './icons.tsx'

const TOAST_MS = 4000
const GAP_PX = 4
const [Close, Check] = [iconNamed('IconClose16'), iconNamed('IconCheck14')]

interface ModalProps {
  open: boolean
  onClose(): void
  title?: string
  description?: ReactNode
  closeLabel?: string
  footer?: ReactNode
  /** The half draws the heading and the buttons itself. */
  headless?: boolean
  className?: string
  contentClassName?: string
  children?: ReactNode
}

export function Modal(props: ModalProps): ReactNode {
  return props.open && createPortal(<OpenModal {...props} />, document.body)
}

function OpenModal({
  onClose,
  title,
  description,
  closeLabel,
  footer,
  headless,
  className = '',
  contentClassName = '',
  children,
}: ModalProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const dialog = ref.current!
    dialog.showModal()
    return () => dialog.close()
  }, [])
  return (
    <dialog
      ref={ref}
      className={`half-layer half-modal ${className}`}
      aria-label={title}
      onCancel={(event) => event.target === ref.current && (event.preventDefault(), onClose())}
      onClick={({ target }) => target === ref.current && onClose()}
    >
      {headless ? (
        children
      ) : (
        <div className={contentClassName}>
          <header>
            <h2>{title}</h2>
            <button className="icon-button" aria-label={closeLabel ?? t('Close this dialog')} onClick={onClose}>
              <Close />
            </button>
          </header>
          {description && <p className="hint">{description}</p>}
          {children}
          {footer && <div className="actions">{footer}</div>}
        </div>
      )}
    </dialog>
  )
}

interface MenuItem {
  id: string
  type?: 'label' | 'separator'
  label?: ReactNode
  text?: ReactNode
  icon?: ReactNode
  disabled?: boolean
  danger?: boolean
}

interface MenuProps {
  open: boolean
  anchor: ReactNode
  items: MenuItem[]
  selectedId?: string
  selectedIds?: string[]
  align?: 'start' | 'end'
  className?: string
  onSelect(id: string): void
  onClose(): void
}

export function Menu({
  open,
  anchor,
  items,
  selectedId,
  selectedIds = [],
  align,
  className = '',
  onSelect,
  onClose,
}: MenuProps): ReactNode {
  const [holder, list] = [useRef<HTMLSpanElement>(null), useRef<HTMLDivElement>(null)]
  useLayoutEffect(() => {
    if (!open) return
    const [menu, box] = [list.current!, holder.current!.getBoundingClientRect()]
    menu.popover = 'manual'
    menu.showPopover()
    const left = align === 'end' ? box.right - menu.offsetWidth : box.left
    menu.style.left = `${Math.max(0, Math.min(left, innerWidth - menu.offsetWidth))}px`
    menu.style.top = `${Math.max(0, Math.min(box.bottom + GAP_PX, innerHeight - menu.offsetHeight))}px`
  }, [open])
  useEffect(() => {
    const closeIfOutside = ({ target }: Event): void =>
      void (open && !holder.current?.contains(target as Node) && onClose())
    addEventListener('pointerdown', closeIfOutside)
    return () => removeEventListener('pointerdown', closeIfOutside)
  })
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = { ArrowDown: 1, ArrowUp: -1, Escape: 0 }[event.key]
    if (!open || move === undefined) return
    event.preventDefault()
    const buttons = [...list.current!.querySelectorAll<HTMLElement>('button:enabled')]
    if (move === 0) onClose()
    else buttons.at((buttons.indexOf(event.target as HTMLElement) + move) % buttons.length)?.focus()
  }
  const itemOf = ({ id, type, label, text, icon, disabled, danger }: MenuItem): ReactNode => {
    if (type) return type === 'separator' ? <hr key={id} /> : <small key={id}>{text ?? label}</small>
    const isChosen = id === selectedId || selectedIds.includes(id)
    return (
      <button
        key={id}
        type="button"
        role="menuitem"
        className={danger ? 'bad' : undefined}
        aria-current={isChosen}
        disabled={disabled}
        onClick={() => onSelect(id)}
      >
        {icon}
        {label}
        {isChosen && <Check />}
      </button>
    )
  }
  return (
    <span ref={holder} className={`half-anchor ${className}`} onKeyDown={onKeyDown}>
      {anchor}
      {open && (
        <div ref={list} className="half-menu" role="menu">
          {items.map(itemOf)}
        </div>
      )}
    </span>
  )
}

/** The browser's own tooltip, so a label that is not text is left out. */
export function Tooltip({
  label,
  disabled,
  children,
}: {
  label: unknown
  disabled?: boolean
  children: ReactNode
}): ReactNode {
  const title = typeof label === 'function' ? label() : label
  if (disabled || typeof title !== 'string') return children
  return isValidElement<{ title: string }>(children) ? (
    cloneElement(children, { title })
  ) : (
    <span title={title}>{children}</span>
  )
}

export function Toast({ text, icon, onDone }: { text: ReactNode; icon?: ReactNode; onDone?(): void }): ReactNode {
  useEffect(() => {
    const timer = setTimeout(() => onDone?.(), TOAST_MS)
    return () => clearTimeout(timer)
  }, [text])
  return createPortal(
    <p className="half-layer half-toast" role="status">
      {icon}
      {text}
    </p>,
    document.body,
  )
}
