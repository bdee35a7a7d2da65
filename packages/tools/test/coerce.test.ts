import { callTool, say } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import { start, tool } from '../../../test/app.ts'
import { coerceArguments, TOOL_RUNTIME_SCHEDULER } from '../src/index.ts'

const type = (name, more = {}) => ({ type: name, ...more })
const point = type('object', { properties: { x: type('integer') } })
const coerce = (schema, value) => coerceArguments({ properties: { a: schema }, $defs: { point } }, { a: value })

it.each([
  [type('number'), '2.5', 2.5],
  [type('integer'), ' 2 ', 2],
  [type('boolean'), 'False', false],
  [type(['integer', 'null']), '3', 3],
  [{ anyOf: [type('integer'), type('null')] }, 'null', null],
  [{ enum: [1, 2] }, '2', 2],
  [type('string', { enum: ['in_progress'] }), 'IN_PROGRESS', 'in_progress'],
  [type('array', { items: { $ref: '#/$defs/point' } }), '[{"x": "1"}]', [{ x: 1 }]],
  [type('array', { items: point }), { x: 1 }, [{ x: 1 }]],
  [type('array', { items: type('string') }), 'src/a.ts', ['src/a.ts']],
  [type('object', { additionalProperties: type('number') }), { b: '1' }, { b: 1 }],
  [type('string'), null, undefined],
])('for %j, takes %j as %j', (schema, sent, meant) => {
  expect(coerce(schema, sent)).toEqual({ a: meant })
})

it.each([
  [type('string'), 2],
  [type('string'), '{"x": 1}'],
  [type(['string', 'number']), '2'],
  [{}, '2'],
  [type('integer'), '2.5'],
  [type('integer'), '12345678901234567890'],
  [type('number'), ''],
  [type('number'), '1,000'],
  [type('boolean'), 'yes'],
  [type('array', { items: type('string') }), 'a, b'],
  [{ anyOf: [point, type('object', { properties: { x: type('string') } })] }, { x: '1' }],
  [{ $ref: '#/properties/a' }, '1'],
  [type('string', { nullable: true }), null],
])('for %j, leaves %j alone', (schema, sent) => {
  expect(coerce(schema, sent)).toEqual({ a: sent })
})

it('mends arguments before guards see them, and logs what the model sent', async () => {
  const parameters = { n: { type: 'number', required: true } }
  const presentCall = ({ n }) => ({ card: 'generic', title: typeof n })
  const app = await start({
    plugins: [tool('add', ({ n }) => `${n + 1}`, { parameters, presentCall })],
    model: [callTool('add', { n: '2' }), callTool('add', { n: '13' }), callTool('add', { n: null }), say('done')],
  })
  app.ctx.tools.guard(({ arguments: { n } }) => (n === 13 ? 'unlucky' : undefined))
  await app.run('go')
  expect(app.results().map(({ code, text }) => code ?? text)).toEqual(['3', 'TOOL_DENIED', 'INVALID_ARGS'])
  expect(app.agent.session.eventsOfType('tool/call')[0].data.arguments).toBe('{"n":"2"}')
  expect(app.ctx.tools.get('add').presentCall({ n: '2' }).title).toBe('number')
})

it('registers a tool with no render, as upstream does, and fails its call before it acts', async () => {
  let ran = false
  const app = await start({
    plugins: [tool('bare', () => `${(ran = true)}`, { output: { schema: { type: 'string' } } })],
    model: [callTool('bare', {}), say('done')],
  })
  await app.run('go')
  expect([app.results()[0].code, ran, typeof TOOL_RUNTIME_SCHEDULER]).toEqual(['INVALID_TOOL_OUTPUT', false, 'symbol'])
})
