import type { UserAnswer, UserQuestion } from '@dsh-keel/dsh-conversation'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { ApprovalPrompt, Prompt, PromptAnswer, QuestionPrompt } from '../../src/protocol.ts'
import { useAction } from '../hooks.ts'
import { isComposing } from '../input.ts'
import { Code, FileDiffs } from '../parts/code.tsx'
import { Markdown } from '../parts/markdown.tsx'
import { Failure } from '../parts/notices.tsx'
import { useKept } from '../storage.ts'
import { fromServer, t } from '../text.ts'
import { answerKey, answersTo, isBlank, sendAnswer } from './answers.ts'
import { PlanReview } from './plan-review.tsx'

type Respond = (answer: PromptAnswer) => void

/** It never takes the focus, so a key that was meant for the message box cannot answer it. */
export function PromptCard({ prompt }: { prompt: Prompt }): VNode {
  const { run, error } = useAction()
  // The card stays for a moment after its answer, until the session's next update.
  const [isAnswered, setAnswered] = useState(false)
  const respond: Respond = (answer) => isAnswered || run(() => sendAnswer(prompt, answer).then(() => setAnswered(true)))
  return (
    <section
      class={`prompt ${prompt.kind}`}
      aria-label={prompt.kind === 'approval' ? t('Approval') : t('Questions')}
      tabIndex={-1}
    >
      {prompt.kind === 'approval' ? (
        <Approval prompt={prompt} respond={respond} />
      ) : prompt.questions.length === 1 && prompt.questions[0]!.editable ? (
        <PlanReview promptId={prompt.id} question={prompt.questions[0]!} respond={respond} />
      ) : (
        <Questions prompt={prompt} respond={respond} />
      )}
      {error && <Failure message={error} />}
    </section>
  )
}

function Approval({ prompt, respond }: { prompt: ApprovalPrompt; respond: Respond }): VNode {
  const { title, reason, escalation, command, diffs, fields, choices } = prompt
  const lineCount = command?.trimEnd().split('\n').length ?? 0
  const [typed, setTyped] = useKept<PromptAnswer>(answerKey(prompt))
  const why = typed?.reason ?? ''
  const refuse = (event: Event): void => {
    event.preventDefault()
    respond({ decision: 'refuse', reason: why })
  }
  return (
    <>
      <h2>
        {fromServer(title)}
        {escalation && <span class="tag warn">{t('asks for {escalation}', { escalation })}</span>}
        {/* The rest of a long command is out of sight until it is scrolled to. */}
        {lineCount > 1 && <span class="tag">{t('{n} lines', { n: lineCount })}</span>}
      </h2>
      <div class="prompt-body" tabIndex={0}>
        {reason && <p class="plain">{fromServer(reason)}</p>}
        {command !== undefined && <Code class="command" language="bash" text={command} />}
        <FileDiffs diffs={diffs} />
        {fields.length > 0 && (
          <Code class="output" text={fields.map(({ name, value }) => `${name}: ${value}`).join('\n')} />
        )}
      </div>
      <div class="wider-answers">
        {choices.map(
          ({ id, label }) =>
            id !== 'once' && (
              <button class="button" onClick={() => respond({ decision: id })}>
                {fromServer(label)}
              </button>
            ),
        )}
      </div>
      <form class="actions" onSubmit={refuse}>
        <input
          placeholder={t('Why not? (optional)')}
          aria-label={t('Reason for refusing')}
          value={why}
          onInput={(event) => setTyped({ reason: event.currentTarget.value })}
        />
        <button class="button">{t('Refuse')}</button>
        <button type="button" class="button primary" onClick={() => respond({ decision: 'once' })}>
          {fromServer('Allow once')}
        </button>
      </form>
    </>
  )
}

function Questions({ prompt, respond }: { prompt: QuestionPrompt; respond: Respond }): VNode {
  const { questions } = prompt
  const [, setTyped] = useKept<PromptAnswer>(answerKey(prompt))
  const answers = answersTo(prompt)
  const answeredCount = answers.filter((answer) => !isBlank(answer)).length
  const submit = (event: Event): void => {
    event.preventDefault()
    respond({ answers })
  }
  // Enter goes on to a question that is still open, and sends the answers only when none is.
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || !(event.target instanceof HTMLInputElement) || isComposing(event)) return
    const open = answers.findIndex(isBlank)
    if (open < 0 && !event.repeat) return
    event.preventDefault()
    event.target.form!.querySelectorAll('fieldset')[open]?.querySelector('input')?.focus()
  }
  return (
    <form onSubmit={submit} onKeyDown={onKeyDown}>
      <div class="prompt-body">
        {questions.map((question, place) => (
          <Question
            question={question}
            answer={answers[place]!}
            onChange={(answer) => setTyped({ answers: answers.with(place, answer) })}
          />
        ))}
      </div>
      <div class="actions">
        <button type="button" class="button" onClick={() => respond({ answers: [] })}>
          {t('Skip')}
        </button>
        <button class="button primary">
          {/* An open question may be out of sight, below those that are answered. */}
          {answeredCount > 0 && answeredCount < answers.length
            ? t('Answer only {done} of {n}', { done: answeredCount, n: answers.length })
            : t('Answer')}
        </button>
      </div>
    </form>
  )
}

interface QuestionProps {
  question: UserQuestion
  answer: UserAnswer
  onChange(answer: UserAnswer): void
}

function Question({
  question: { id, header, question, detail, options = [], multiSelect },
  answer,
  onChange,
}: QuestionProps): VNode {
  const { selected, custom } = answer
  const choose = (label: string): void => {
    if (!multiSelect) return onChange({ id, selected: [label] })
    onChange({
      id,
      custom,
      selected: selected.includes(label) ? selected.filter((other) => other !== label) : [...selected, label],
    })
  }
  return (
    <fieldset>
      <legend>
        {header && <span class="tag">{header}</span>} {question}
      </legend>
      {detail && <Markdown text={detail} />}
      {options.map(({ label, description }) => (
        <label class="option">
          <input
            type={multiSelect ? 'checkbox' : 'radio'}
            name={id}
            checked={selected.includes(label)}
            onChange={() => choose(label)}
          />
          <span>
            {label} <small>{description}</small>
          </span>
        </label>
      ))}
      <input
        placeholder={options.length > 0 ? t('Or answer in your own words') : t('Your answer')}
        aria-label={t('Your own answer to: {question}', { question })}
        value={custom ?? ''}
        onInput={(event) => onChange({ id, selected: multiSelect ? selected : [], custom: event.currentTarget.value })}
      />
    </fieldset>
  )
}
