import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { defineTool } from '@dsh-keel/dsh-tools'
import type {} from './questions.ts'

export const name = 'tool-ask-user'
export const inject: string[] = ['tools', 'userQuestions']

export interface Config {
  /** How long the person has to answer. 0 is for ever. */
  timeoutMs: number
}

export const Config: Schema<Partial<Config>, Config> = Schema.object({
  timeoutMs: Schema.natural().default(60 * 60_000),
})

const OPTION = {
  type: 'object',
  additionalProperties: true,
  properties: {
    label: { type: 'string', required: true, description: 'A few words.' },
    description: { type: 'string', description: 'What choosing it means.' },
  },
} as const

const QUESTION = {
  type: 'object',
  additionalProperties: true,
  properties: {
    id: { type: 'string', required: true, description: 'Unique in this call. The answer repeats it.' },
    question: { type: 'string', required: true },
    header: { type: 'string', description: 'A short label for the question.' },
    options: { type: 'array', items: OPTION, description: 'Choices, with the one you recommend first.' },
    multi_select: { type: 'boolean', description: 'Whether several options can be chosen.' },
  },
} as const

const ANSWER = {
  type: 'object',
  additionalProperties: false,
  properties: {
    id: { type: 'string', required: true },
    selected: { type: 'array', items: { type: 'string' }, required: true },
    custom: { type: 'string' },
  },
} as const

export function apply(ctx: Context, config: Config): void {
  ctx.tools.register(
    defineTool({
      name: 'ask_user_question',
      changesFiles: false,
      description:
        'Ask the user, and wait for the answers. Use it for a choice that is theirs to make or a fact that you ' +
        'cannot look up. They can pick from your options or type their own answer.',
      parameters: { questions: { type: 'array', items: QUESTION, required: true } },
      timeoutMs: config.timeoutMs || Infinity,
      output: {
        schema: {
          type: 'object',
          additionalProperties: false,
          properties: { answers: { type: 'array', items: ANSWER, required: true } },
        },
        render: (_args, value) => [{ type: 'text', text: JSON.stringify(value) }],
      },
      presentCall: ({ questions }) => ({ card: 'generic', title: questions.map((each) => each.question).join(' ') }),
      execute(args, { agent, signal }) {
        const questions = args.questions.map(({ id, question, header, options, multi_select }) => ({
          id,
          question,
          header,
          options,
          multiSelect: multi_select,
        }))
        return ctx.userQuestions.ask({ questions, agent, signal })
      },
    }),
  )
}
