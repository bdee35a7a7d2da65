// What a person has typed or picked for a prompt. It is kept by the tab until the prompt is answered.
import type { UserAnswer } from '@dsh-keel/dsh-conversation'
import type { Prompt, PromptAnswer, QuestionPrompt } from '../../src/protocol.ts'
import { post } from '../api.ts'
import { keep, kept } from '../storage.ts'

export const answerKey = ({ id }: Prompt): string => `answer:${id}`

export async function sendAnswer(prompt: Prompt, answer: PromptAnswer): Promise<void> {
  await post(`prompts/${encodeURIComponent(prompt.id)}`, answer)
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
  const answers = before.with(place, { ...answer, custom: [answer.custom?.trim(), text].filter(Boolean).join('\n') })
  if (answers.some(isBlank)) keep(answerKey(prompt), { answers })
  else await sendAnswer(prompt, { answers })
}
