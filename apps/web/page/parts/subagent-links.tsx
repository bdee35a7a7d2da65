import type { VNode } from 'preact'
import { useContext } from 'preact/hooks'
import { hrefOf, type Tab } from '../route.ts'
import { RelativesContext } from '../session.ts'
import { t } from '../text.ts'

/** Leads to the subagents that the call with this index started. */
export function SubagentLinks({ call, tab }: { call: number; tab: Tab }): VNode {
  const started = useContext(RelativesContext).subagents.filter((child) => child.call === call)
  return (
    <>
      {started.map(({ id, title }) => (
        <p class="call-note truncate">
          <a href={hrefOf({ tab, id })}>{t('Subagent: {title}', { title })}</a>
        </p>
      ))}
    </>
  )
}
