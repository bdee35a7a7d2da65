import { callTool, mount, say, type TestApp } from '@dsh-keel/dsh-testkit'
import { expect, it, onTestFinished } from 'vitest'
import * as toolTodo from '../src/index.ts'

async function writeLists(lists: object[][], config: object = {}): Promise<TestApp> {
  const model = [...lists.map((todos) => callTool('todo_write', { todos })), say('done')]
  const app = await mount({ plugins: [[toolTodo, config]], model })
  onTestFinished(app.dispose)
  await app.run('plan')
  return app
}

const task = (content: string, status = 'pending'): object => ({ content, status })

it('logs each list whole, and counts it by status', async () => {
  const first = [task('a'), task('b', 'in_progress'), task('c', 'in_progress'), task('d', 'completed')]
  const app = await writeLists([first, []])
  expect(app.events('todo/write').map((event) => event.data)).toEqual([{ todos: first }, { todos: [] }])
  expect(app.results().map((result) => result.text)).toEqual([
    'Updated todo list: 1 pending, 2 in progress, 1 completed.',
    'Updated todo list: 0 pending, 0 in progress, 0 completed.',
  ])
})

it.each([
  ['a blank task', [task(' ')]],
  ['a repeated task', [task('a'), task('a ')]],
  ['an unknown status', [task('a', 'done')]],
  ['parallel work where that is turned off', [task('a', 'in_progress'), task('b', 'in_progress')]],
])('refuses %s, and keeps the old list', async (_name, todos) => {
  const app = await writeLists([todos], { allowParallelInProgress: false })
  expect(app.results()[0]?.code).toBe('INVALID_ARGS')
  expect(app.events('todo/write')).toEqual([])
})

it('takes its tool away when it unloads', async () => {
  const app = await mount()
  onTestFinished(app.dispose)
  const fiber = await app.use(toolTodo)
  expect(app.ctx.tools.get('todo_write')).toBeDefined()
  await fiber.dispose()
  expect(app.ctx.tools.get('todo_write')).toBeUndefined()
})
