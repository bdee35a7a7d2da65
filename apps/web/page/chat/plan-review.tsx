import type { UserQuestion } from '@dsh-keel/dsh-conversation'
import type { VNode } from 'preact'
import type { PromptAnswer } from '../../src/protocol.ts'
import { Markdown } from '../parts/markdown.tsx'
import { useKept } from '../storage.ts'
import { fromServer, t } from '../text.ts'
import { answerKey, type TypedAnswer } from './answers.ts'

interface PlanReviewProps {
  promptId: string
  /** Its first option accepts `detail`, perhaps as edited. The others turn it down, perhaps with a reason. */
  question: UserQuestion
  respond(answer: PromptAnswer): void
}

export function PlanReview({
  promptId,
  question: { id, question, detail = '', options = [] },
  respond,
}: PlanReviewProps): VNode {
  const [typed = {}, setTyped] = useKept<TypedAnswer>(answerKey({ id: promptId }))
  const { editedPlan: edited, reason: feedback = '' } = typed
  const setEdited = (editedPlan: string): void => setTyped({ ...typed, editedPlan })
  const [accept, ...others] = options
  const answer = (label: string, custom: string | undefined): void =>
    respond({ answers: [{ id, selected: [label], custom: custom || undefined }] })
  // What was typed as a change belongs to the accepted plan, so that it is not dropped.
  const accepted = [edited ?? detail, feedback.trim()].filter(Boolean).join('\n\n')
  const turnDown = (event: Event, label = others[0]?.label): void => {
    event.preventDefault()
    const version = edited !== undefined && edited !== detail && edited
    if (label) answer(label, [feedback, version].filter(Boolean).join('\n\n'))
  }
  return (
    <>
      <h2>{fromServer(question)}</h2>
      {edited === undefined ? (
        <div class="prompt-body" tabIndex={0}>
          <Markdown text={detail} />
        </div>
      ) : (
        <textarea
          ref={(box) => void (document.activeElement?.matches('.edit-plan') && box?.focus())}
          class="plan-editor"
          rows={14}
          aria-label={t('Plan')}
          value={edited}
          onInput={(event) => setEdited(event.currentTarget.value)}
        />
      )}
      <form class="actions" onSubmit={turnDown}>
        <input
          placeholder={t('What should change? (optional)')}
          aria-label={t('What should change? (optional)')}
          value={feedback}
          onInput={(event) => setTyped({ ...typed, reason: event.currentTarget.value })}
        />
        {others.map(({ label }) => (
          <button class="button" onClick={(event) => turnDown(event, label)}>
            {fromServer(label)}
          </button>
        ))}
        <button type="button" class="button edit-plan" onClick={() => setEdited(edited ?? detail)}>
          {t('Edit')}
        </button>
        {accept && (
          <button
            type="button"
            class="button primary"
            onClick={() => answer(accept.label, accepted === detail ? undefined : accepted)}
          >
            {fromServer(accept.label)}
          </button>
        )}
      </form>
    </>
  )
}
