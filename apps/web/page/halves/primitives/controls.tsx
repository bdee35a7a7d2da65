/** @jsxImportSource react */
// The primitives that sit in the flow of a half's own layout.
import { h, render } from 'preact'
import { forwardRef, useLayoutEffect, useRef, type ComponentProps, type ReactNode } from 'react'
import { Markdown } from '../../parts/markdown.tsx'

type ButtonProps = ComponentProps<'button'> & { variant?: string; size?: string; icon?: ReactNode }

export const Button = forwardRef<HTMLButtonElement, ButtonProps>(
  ({ variant = 'ghost', size = 'md', icon, className = '', children, ...rest }, ref) => (
    <button
      type="button"
      {...rest}
      ref={ref}
      className={`half-button ${className}`}
      data-variant={variant}
      data-size={size}
    >
      {icon}
      {children}
    </button>
  ),
)

export const Input = forwardRef<HTMLInputElement, ComponentProps<'input'> & { icon?: ReactNode }>(
  ({ icon, className = '', ...rest }, ref) => (
    <span className={`half-input ${className}`}>
      {icon}
      <input type="text" {...rest} ref={ref} />
    </span>
  ),
)

export function Pill({ active, className = '', ...rest }: ComponentProps<'button'> & { active?: boolean }): ReactNode {
  if (!rest.onClick) return <span {...rest} className={`half-pill ${className}`} />
  return <button type="button" aria-pressed={active} {...rest} className={`half-pill ${className}`} />
}

export function StateDot({
  state,
  size = 8,
  className = '',
}: {
  state: string
  size?: number
  className?: string
}): ReactNode {
  return (
    <span className={`half-dot ${className}`} data-state={state} style={{ width: size, height: size }} aria-hidden />
  )
}

interface DisclosureProps {
  icon?: ReactNode
  title: ReactNode
  open?: boolean
  expandable?: boolean
  onToggle?(): void
  collapsedContent?: ReactNode
  className?: string
  children?: ReactNode
}

export function DisclosureRow({
  icon,
  title,
  open = false,
  expandable,
  onToggle,
  collapsedContent,
  className,
  children,
}: DisclosureProps): ReactNode {
  return (
    <div className={className}>
      <button
        type="button"
        className="half-disclosure"
        aria-expanded={expandable && open}
        onClick={expandable ? onToggle : undefined}
      >
        {icon}
        {title}
        {!open && collapsedContent}
      </button>
      {open && children}
    </div>
  )
}

/** The page's own Markdown, which never parses HTML and loads nothing. */
export function MarkdownText({ text = '' }: { text?: string }): ReactNode {
  const holder = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => render(h(Markdown, { text }), holder.current!), [text])
  useLayoutEffect(() => {
    const element = holder.current!
    return () => render(null, element)
  }, [])
  return <div ref={holder} />
}
