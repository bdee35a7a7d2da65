import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type {} from '@dsh-keel/dsh-agent'
import type { SessionEventMap } from '@dsh-keel/dsh-session'
import { defineTool, ToolArgsError } from '@dsh-keel/dsh-tools'

type Todos = SessionEventMap['todo/write']['todos']

export interface Config {
  /** Whether more than one item may be `in_progress`. */
  allowParallelInProgress: boolean
}

export const name = 'tool-todo'
export const inject: string[] = ['tools']
export const Config: Schema<Partial<Config>, Config> = Schema.object({
  allowParallelInProgress: Schema.boolean().default(true),
})

const TODOS = {
  type: 'array',
  required: true,
  items: {
    type: 'object',
    additionalProperties: true,
    properties: {
      content: { type: 'string', required: true, description: 'The task, in one short line.' },
      status: { type: 'string', required: true, enum: ['pending', 'in_progress', 'completed'] },
    },
  },
} as const

const COUNT = { type: 'integer', required: true } as const

/** Registers `todo_write`. The list lives in the log, as the last `todo/write` event. */
export function apply(ctx: Context, config: Config): void {
  ctx.tools.register(
    defineTool({
      name: 'todo_write',
      changesFiles: false,
      description:
        'Keep a task list that the user can see, for work of three or more steps. Each call replaces the whole list. ' +
        'Mark a task in_progress when you start it, and completed as soon as it is done.' +
        (config.allowParallelInProgress ? '' : ' Only one task may be in_progress.'),
      parameters: { todos: TODOS },
      output: {
        schema: {
          type: 'object',
          additionalProperties: false,
          properties: {
            todos: TODOS,
            counts: {
              type: 'object',
              required: true,
              additionalProperties: false,
              properties: { pending: COUNT, inProgress: COUNT, completed: COUNT },
            },
          },
        },
        render: (_args, { counts: { pending, inProgress, completed } }) => [
          {
            type: 'text',
            text: `Updated todo list: ${pending} pending, ${inProgress} in progress, ${completed} completed.`,
          },
        ],
      },
      execute(args, { agent }) {
        const todos = args.todos.map(({ content, status }) => ({ content: content.trim(), status }))
        const problems = problemsOf(todos, config)
        if (problems.length > 0) throw new ToolArgsError(problems)
        agent?.session.append('todo/write', { todos })
        const counts = {
          pending: countOf(todos, 'pending'),
          inProgress: countOf(todos, 'in_progress'),
          completed: countOf(todos, 'completed'),
        }
        return { todos, counts }
      },
      presentCall: ({ todos }) => ({ card: 'generic', title: 'Update todo list', kind: 'other', rawInput: todos }),
    }),
  )
}

function countOf(todos: Todos, status: Todos[number]['status']): number {
  return todos.filter((todo) => todo.status === status).length
}

function problemsOf(todos: Todos, { allowParallelInProgress }: Config): string[] {
  const problems: string[] = []
  const seen = new Set<string>()
  for (const [index, { content }] of todos.entries()) {
    if (!content) problems.push(`todos[${index}].content is empty`)
    else if (seen.has(content)) problems.push(`todos[${index}] repeats an earlier task`)
    seen.add(content)
  }
  if (!allowParallelInProgress && countOf(todos, 'in_progress') > 1) problems.push('only one task may be in_progress')
  return problems
}
