// Compiled by schema.test.ts, and never run.
import { expectTypeOf } from 'vitest'
import { defineTool, type JsonValue } from '../../src/index.ts'

defineTool({
  name: 'typed',
  description: '',
  parameters: {
    path: { type: 'string', required: true },
    limit: { type: 'integer' },
    mode: { type: 'string', enum: ['fast', 'safe'], required: true },
    version: { type: 'number', const: 2 },
    tags: { type: 'array', items: { type: 'string' } },
    either: { oneOf: [{ type: 'boolean' }, { type: 'null' }] },
    anything: { type: 'json' },
    range: { type: 'object', additionalProperties: false, properties: { from: { type: 'number', required: true } } },
  },
  output: {
    schema: { type: 'object', additionalProperties: false, properties: { lines: { type: 'integer', required: true } } },
    render(args, value) {
      expectTypeOf(value).toEqualTypeOf<{ lines: number }>()
      return [{ type: 'text', text: args.path }]
    },
  },
  async execute(args, exec) {
    expectTypeOf(args).toEqualTypeOf<{
      path: string
      mode: 'fast' | 'safe'
      limit?: number
      version?: 2
      tags?: string[]
      either?: boolean | null
      anything?: JsonValue
      range?: { from: number }
    }>()
    expectTypeOf(exec.signal).toEqualTypeOf<AbortSignal>()
    return { lines: 1 }
  },
})

defineTool({
  name: 'wrong',
  description: '',
  // @ts-expect-error `required` is either true or absent.
  parameters: { a: { type: 'string', required: false } },
  output: { schema: { type: 'string' }, render: () => [] },
  // @ts-expect-error The output schema asks for a string.
  execute: async () => 1,
})
