// What a person has typed or picked for a prompt. It is kept by the tab until the prompt is answered.
import type { UserAnswer } from '@dsh-keel/dsh-conversation'
import { useEffect } from 'preact/hooks'
import type { Prompt, PromptAnswer, QuestionPrompt } from '../../src/protocol.ts'
import { post } from '../api.ts'
import { draftOf } from '../drafts.ts'
import type { Session } from '../session.ts'
import { keep, kept } from '../storage.ts'

/** For a plan, `reason` is what should change. */
export interface TypedAnswer extends PromptAnswer {
  editedPlan?: string
}

/** The ids of the prompts whose answers are on their way. */
const sending = new Set<string>()

export const answerKey = ({ id }: Pick<Prompt, 'id'>): string => `answer:${id}`

export async function sendAnswer(prompt: Prompt, answer: PromptAnswer): Promise<void> {
  sending.add(prompt.id)
  await post(`prompts/${encodeURIComponent(prompt.id)}`, answer).finally(() => sending.delete(prompt.id))
  keep(answerKey(prompt), undefined)
}

/** Moves what was typed for a prompt into the draft if the prompt ends without it, as when the turn is cancelled. */
export function useUnsentAnswers(session: Session | undefined): void {
  useEffect(() => {
    if (!session) return
    const key = `prompts:${session.id}`
    const open = new Set([...session.prompts.map(({ id }) => id), ...sending])
    for (const id of kept<string[]>(key) ?? []) {
      const typed = !open.has(id) && kept<TypedAnswer>(answerKey({ id }))
      if (!typed) continue
      keep(answerKey({ id }), undefined)
      draftOf(session.id).prepend(
        joined(...(typed.answers ?? []).map(({ custom }) => custom), typed.reason, typed.editedPlan),
      )
    }
    keep(key, open.size > 0 ? [...open] : undefined)
  })
}

function joined(...texts: (string | undefined)[]): string {
  return texts
    .map((text) => text?.trim())
    .filter(Boolean)
    .join('\n')
}

export function answersTo(prompt: QuestionPrompt): UserAnswer[] {
  return kept<PromptAnswer>(answerKey(prompt))?.answers ?? prompt.questions.map(({ id }) => ({ id, selected: [] }))
}

export function isBlank({ selected, custom }: UserAnswer): boolean {
  return selected.length === 0 && !custom?.trim()
}

/** Takes text from the message box as the answer to the first open question, or else as an addition to the last. */
export async function answerInWords(prompt: QuestionPrompt, text: string): Promise<void> {
  const before = answersTo(prompt)
  const place = before.findIndex(isBlank)
  const answer = before.at(place)!
  const { reason, editedPlan } = kept<TypedAnswer>(answerKey(prompt)) ?? {}
  const answers = before.with(place, { ...answer, custom: joined(answer.custom, reason, text, editedPlan) })
  if (answers.some(isBlank)) keep(answerKey(prompt), { answers })
  else await sendAnswer(prompt, { answers })
}
