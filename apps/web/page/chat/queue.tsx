import { withoutImageMarks } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import type { NewMessage } from '../../src/protocol.ts'
import { post, sessionPath } from '../api.ts'
import { draftOf } from '../drafts.ts'
import type { Action } from '../hooks.ts'
import { isLive, type Session } from '../session.ts'
import { t } from '../text.ts'

export interface Queued {
  id: string
  text: string
}

/** The ids of the messages whose text has been put into a draft. */
const copied = new Set<string>()

/** The messages that the model has not been given. */
export function Queue({ session, action: { run, busy } }: { session: Session; action: Action }): VNode {
  const { queued, queuedIds } = session.status
  const messages = queued.map((text, place) => ({ id: queuedIds[place]!, text }))
  return (
    <>
      {messages.map((message) => (
        <p key={message.id} class="queued">
          {isLive(session) ? (
            <span class="tag">{t('Queued')}</span>
          ) : (
            <span class="tag warn">{t('Goes with your next message')}</span>
          )}
          <span class="truncate" title={message.text}>
            {message.text}
          </span>
          <button class="chip" aria-disabled={busy} onClick={() => run(() => takeBack(session.id, [message]))}>
            {t('Take back')}
          </button>
          <button class="chip" aria-disabled={busy} onClick={() => run(() => unqueue(session.id, message))}>
            {t('Remove')}
          </button>
        </p>
      ))}
    </>
  )
}

/** The text goes into the draft before it leaves the queue, so a lost reply cannot lose it. */
export async function takeBack(id: string, messages: readonly Queued[]): Promise<void> {
  const draft = draftOf(id)
  for (const message of messages.toReversed()) {
    const text = withoutImageMarks(message.text)
    // An earlier try may have got this far.
    if (!copied.has(message.id) || !draft.content.text.includes(text)) draft.prepend(text)
    copied.add(message.id)
    draft.prepend('', (await unqueue(id, message)).images)
  }
}

async function unqueue(id: string, message: Queued): Promise<Partial<NewMessage>> {
  const taken = await post<Partial<NewMessage>>(
    sessionPath(id, `/queue/${encodeURIComponent(message.id)}`),
    {},
    'DELETE',
  )
  if (taken.text === undefined) throw new Error(t('The agent has already been given that message.'))
  return taken
}
