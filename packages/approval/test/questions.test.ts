import UserQuestionService from '@dsh-keel/dsh-approval/questions'
import * as askUser from '@dsh-keel/dsh-approval/tool-ask-user'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import { deferred, start } from '../../../test/app.ts'
import { subagentOf } from './support.ts'

const questions = [
  { id: 'db', question: 'Which?', options: [{ label: 'SQLite' }, { label: 'Postgres' }], multi_select: true },
  { id: 'name', question: 'Called what?' },
  { id: 'skipped', question: 'Anything else?' },
]
const provider = (ask) => ({
  inject: ['userQuestions'],
  apply: (ctx) => void ctx.userQuestions.registerProvider({ ask }),
})
const boot = (...plugins) =>
  start({
    plugins: [UserQuestionService, askUser, ...plugins],
    model: [callTool('ask_user_question', { questions }), say('ok')],
  })

it('gives the model one answer for each question, in order', async () => {
  const ask = async (request) => ({
    answers: [
      { id: 'name', selected: [], custom: '龙骨' },
      { id: 'db', selected: request.questions[0].multiSelect ? ['SQLite', 'Postgres'] : [] },
    ],
  })
  const app = await boot(provider(ask))
  await app.run('go')
  expect(JSON.parse(app.results()[0].text)).toEqual({
    answers: [
      { id: 'db', selected: ['SQLite', 'Postgres'] },
      { id: 'name', selected: [], custom: '龙骨' },
      { id: 'skipped', selected: [] },
    ],
  })
})

it('fails with NO_PROVIDER for a subagent, and once the front end is gone', async () => {
  const app = await boot()
  const fiber = await app.use(provider(async () => ({ answers: [] })))
  const agent = await subagentOf(app, app.agent)
  await expect(app.ctx.userQuestions.ask({ questions, agent })).rejects.toMatchObject({ code: 'NO_PROVIDER' })
  await fiber.dispose()
  await app.run('go')
  expect(app.results()[0].code).toBe('NO_PROVIDER')
})

it.each([[[]], [[questions[0], questions[0]]]])('refuses no questions, or a repeated id', async (given) => {
  const result = await (await boot()).call('ask_user_question', { questions: given })
  expect(result.error.info.code).toBe('INVALID_QUESTIONS')
})

it('stops waiting when the turn is cancelled', async () => {
  const shown = deferred()
  const app = await boot(provider(({ signal }) => new Promise(() => shown.resolve(signal))))
  const turn = app.run('go')
  const signal = await shown.promise
  app.agent.cancel({ kind: 'user' })
  await turn
  expect([signal.aborted, app.results()[0].code]).toEqual([true, 'ABORTED'])
})
