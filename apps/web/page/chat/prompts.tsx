import type { UserAnswer, UserQuestion } from '@dsh-keel/dsh-conversation'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { ApprovalPrompt, Prompt, PromptAnswer, QuestionPrompt } from '../../src/protocol.ts'
import { post } from '../api.ts'
import { useAction } from '../hooks.ts'
import { Code, FileDiffs } from '../parts/code.tsx'
import { Failure } from '../parts/notices.tsx'

type Respond = (answer: PromptAnswer) => void

/** It never takes the focus, so a key that was meant for the message box cannot answer it. */
export function PromptCard({ prompt }: { prompt: Prompt }): VNode {
  const { run, error } = useAction()
  const respond: Respond = (answer) => run(() => post(`prompts/${encodeURIComponent(prompt.id)}`, answer))
  return (
    <section class={`prompt ${prompt.kind}`} aria-label={prompt.kind === 'approval' ? 'Approval' : 'Questions'}>
      {prompt.kind === 'approval' ? (
        <Approval prompt={prompt} respond={respond} />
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
  const [why, setWhy] = useState('')
  // The next request appears in the same place, where the second half of a double click would allow it unseen.
  const allow =
    (decision: string) =>
    (event: MouseEvent): void => {
      if (event.detail <= 1) respond({ decision })
    }
  const refuse = (event: Event): void => {
    event.preventDefault()
    respond({ decision: 'refuse', reason: why })
  }
  return (
    <>
      <h2>
        {title}
        {escalation && <span class="tag warn">asks for {escalation}</span>}
        {/* The rest of a long command is out of sight until it is scrolled to. */}
        {lineCount > 1 && <span class="tag">{lineCount} lines</span>}
      </h2>
      <div class="prompt-body">
        {reason && <p class="plain">{reason}</p>}
        {command !== undefined && <Code class="command" text={command} />}
        <FileDiffs diffs={diffs} />
        {fields.length > 0 && (
          <Code class="output" text={fields.map(({ name, value }) => `${name}: ${value}`).join('\n')} />
        )}
      </div>
      <form class="actions" onSubmit={refuse}>
        <input
          placeholder="Why not? (optional)"
          aria-label="Reason for refusing"
          value={why}
          onInput={(event) => setWhy(event.currentTarget.value)}
        />
        <button class="button">Refuse</button>
        {choices.toReversed().map(({ id, label }) => (
          <button type="button" class={id === 'once' ? 'button primary' : 'button'} onClick={allow(id)}>
            {label}
          </button>
        ))}
      </form>
    </>
  )
}

function Questions({ prompt: { questions }, respond }: { prompt: QuestionPrompt; respond: Respond }): VNode {
  const [answers, setAnswers] = useState<UserAnswer[]>(questions.map(({ id }) => ({ id, selected: [] })))
  const submit = (event: Event): void => {
    event.preventDefault()
    respond({ answers })
  }
  return (
    <form onSubmit={submit}>
      <div class="prompt-body">
        {questions.map((question, place) => (
          <Question
            question={question}
            answer={answers[place]!}
            onChange={(answer) => setAnswers(answers.with(place, answer))}
          />
        ))}
      </div>
      <div class="actions">
        <button type="button" class="button" onClick={() => respond({ answers: [] })}>
          Skip
        </button>
        <button class="button primary">Answer</button>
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
  question: { id, header, question, options = [], multiSelect },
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
        placeholder={options.length > 0 ? 'Or answer in your own words' : 'Your answer'}
        aria-label={`Your own answer to: ${question}`}
        value={custom ?? ''}
        onInput={(event) => onChange({ id, selected: multiSelect ? selected : [], custom: event.currentTarget.value })}
      />
    </fieldset>
  )
}
