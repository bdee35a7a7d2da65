import type { Context } from '@deepseek-ai/cordis'
import type Schema from '@deepseek-ai/schemastery'
import type {} from '@dsh-keel/dsh-system-prompt'
import { defineTool, RUN_CODE_NAME, type ToolDefinition } from '@dsh-keel/dsh-tools'
import { CodeLimits, CodeRuntime } from './runtime.ts'
import { callableTools, resultTypeOf, signatureOf } from './signatures.ts'

export * from './runtime.ts'

export const name = 'code-runtime'
export const inject: string[] = ['sessions', 'systemPrompt', 'tools']
export const Config: Schema<Partial<CodeLimits>, CodeLimits> = CodeLimits

/** Provides `ctx.codeRuntime`, and registers `run_code`. The engine is loaded for the first program. */
export function apply(ctx: Context, limits: CodeLimits): void {
  const runtime = new CodeRuntime(ctx, limits)
  const isOnlyTool = ctx.tools.mode === 'code'
  ctx.tools.registerRunCode(runCodeTool(ctx, runtime))
  ctx.systemPrompt.section({
    name: 'tool:run_code',
    order: 150,
    tool: RUN_CODE_NAME,
    interpolate: false,
    text({ agent }) {
      // Tools that are loaded on demand are left out, so that this text stays the same when they come and go.
      const tools = callableTools(ctx, agent)
      const described = tools.filter(({ onDemand }) => !onDemand)
      if (!isOnlyTool) return `In run_code, tools return these values:\n${described.map(resultTypeOf).join('\n')}`
      const others = tools.filter(({ onDemand }) => onDemand).map((tool) => tool.name)
      const more = others.length > 0 ? `\nThere are also: ${others.join(', ')}.` : ''
      return `In run_code, \`tools\` has these functions:\n${described.map(signatureOf).join('\n')}${more}`
    },
  })
  if (!isOnlyTool) return
  ctx.systemPrompt.selectTools((schemas) => {
    const runCode = schemas.find((schema) => schema.name === RUN_CODE_NAME)
    return runCode ? [runCode] : schemas
  })
}

function runCodeTool(ctx: Context, runtime: CodeRuntime): ToolDefinition {
  return defineTool({
    name: RUN_CODE_NAME,
    description:
      'Run a TypeScript program that calls your other tools, to loop over many files or to filter large results in one ' +
      'step. You see only what it returns or gives to console.log. `await tools.NAME(args)` gives the value of a tool, ' +
      'and throws if the call fails. `await toolInfo.describe("NAME")` gives its types. There are no imports, timers, ' +
      `fetch or Node APIs. A program may make ${runtime.limits.maxCalls} calls.`,
    onDemand: ctx.tools.mode === 'native',
    // The runtime limits the program's own time, and each of its calls has its own deadline.
    timeoutMs: Infinity,
    // Its calls may, and each of them says so for itself.
    changesFiles: false,
    parameters: {
      code: { type: 'string', required: true, description: 'The body of an async function.' },
      description: { type: 'string', required: true, description: 'What the program does, in a few words.' },
    },
    output: {
      schema: {
        type: 'object',
        additionalProperties: false,
        properties: { logs: { type: 'array', required: true, items: { type: 'string' } }, result: { type: 'json' } },
      },
      render(_args, { logs, result }) {
        const returned = result === undefined ? [] : [typeof result === 'string' ? result : JSON.stringify(result)]
        return [{ type: 'text', text: [...logs, ...returned].join('\n') || '(no output)' }]
      },
    },
    execute: async ({ code }, exec) => (await import('./run/program.ts')).runProgram(ctx, runtime, code, exec),
    presentCall: ({ code, description }) => ({ card: 'generic', title: description, kind: 'execute', rawInput: code }),
  })
}
