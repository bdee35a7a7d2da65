import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { expect, it } from 'vitest'
import { defineTool, validateArgs } from '../src/index.ts'

const define = (parameters, schema = { type: 'json' }) =>
  defineTool({ name: 't', description: '', parameters, output: { schema, render: () => [] }, execute: () => null })

it('compiles parameters to an open object schema', () => {
  const { parameters, output } = define({
    path: { type: 'string', required: true, description: 'Where' },
    any: { type: 'json' },
    rows: {
      type: 'array',
      items: { type: 'object', additionalProperties: false, properties: { n: { type: 'integer', required: true } } },
    },
  })
  expect(parameters).toEqual({
    type: 'object',
    properties: {
      path: { type: 'string', description: 'Where' },
      any: {},
      rows: {
        type: 'array',
        items: { type: 'object', additionalProperties: false, properties: { n: { type: 'integer' } }, required: ['n'] },
      },
    },
    required: ['path'],
  })
  expect(output.schema).toEqual({})
})

it.each([
  [{ type: 'string', minLength: 1 }, 'parameters.a.minLength is not supported'],
  [{ type: 'string', descripton: '' }, 'Did you mean "description"?'],
  [{ type: 'string', required: false }, 'a.required must be true or left out'],
  [{ type: 'object' }, 'a.additionalProperties must be given'],
  [{ type: 'text' }, 'a.type must be one of'],
  [{ type: 'string', enum: [1] }, 'not of type string'],
  [{ oneOf: [{ type: 'string' }] }, 'two or more'],
  [{}, 'needs a type or oneOf'],
])('refuses the schema %j', (a, problem) => {
  expect(() => define({ a })).toThrow(
    expect.objectContaining({ code: 'UNSUPPORTED_SCHEMA', message: expect.stringContaining(problem) }),
  )
})

it.each([
  [{ type: 'string', required: true }, {}, ['missing required property "a"']],
  [{ type: 'integer' }, { a: 1.5, extra: 1 }, ['"a" must be an integer, not 1.5']],
  [{ type: 'string', enum: ['x'] }, { a: 'y' }, ['"a" must be one of ["x"], not "y"']],
  [{ type: 'array', items: { type: 'null' } }, { a: [null, 0] }, ['"a[1]" must be null, not 0']],
  [
    { type: 'object', additionalProperties: false },
    { a: { constructor: 1 } },
    ['"a.constructor" is not a declared property'],
  ],
  [
    { oneOf: [{ type: 'number' }, { type: 'integer' }] },
    { a: 1 },
    ['"a" must match exactly one of its alternatives, but matches 2'],
  ],
  [{ oneOf: [{ type: 'number' }, { type: 'integer' }] }, { a: 1.5 }, []],
])('validates %j against %j', (a, args, violations) => {
  expect(validateArgs({ a }, args)).toEqual(violations)
})

it('infers argument and output types from the schemas', () => {
  const tsc = fileURLToPath(new URL('../../../node_modules/.bin/tsc', import.meta.url))
  const { stdout, status } = spawnSync(tsc, ['-p', fileURLToPath(new URL('types', import.meta.url))], {
    encoding: 'utf8',
  })
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 })
})
