import { createContext, type ComponentChildren, type Context, type VNode } from 'preact'
import { useContext, useState } from 'preact/hooks'
import { Icon } from './icon.tsx'

/** The ids of open folds. A long list provides it, since it unmounts the rows that are far from view. */
export const OpenFolds: Context<Set<string> | undefined> = createContext<Set<string> | undefined>(undefined)

interface FoldProps {
  id?: string
  summary: ComponentChildren
  class?: string
  /** Mounted only while it is open, so it may fetch. */
  children: ComponentChildren
  whenClosed?: ComponentChildren
  startsOpen?: boolean
}

export function Fold({
  id = '',
  summary,
  class: name = '',
  children,
  whenClosed,
  startsOpen = false,
}: FoldProps): VNode {
  const remembered = useContext(OpenFolds)
  const [open, setOpen] = useState(remembered?.has(id) ?? startsOpen)
  const toggle = (): void => {
    remembered?.[open ? 'delete' : 'add'](id)
    setOpen(!open)
  }
  return (
    <div id={id || undefined} class={`fold ${name}`}>
      <button aria-expanded={open} onClick={toggle}>
        {summary}
        <Icon name="chevron" />
      </button>
      {(open || whenClosed) && <div class="fold-body">{open ? children : whenClosed}</div>}
    </div>
  )
}
