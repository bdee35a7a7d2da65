import { coerceArguments } from './coerce.ts'
import { parameterSchemaSpecToJsonSchema, valueSchemaSpecToJsonSchema } from './compile.ts'
import { JsonSchemaError, ToolArgsError, ToolOutputError } from './errors.ts'
import { validateJsonSchemaValue } from './json-schema.ts'
import type { InferArgs, InferValue, ParametersSpec, ValueSpec } from './spec.ts'
import type { ToolBehaviour, ToolDefinition, ToolOutput } from './types.ts'

export interface DefineToolOptions<P extends ParametersSpec, O extends ValueSpec> extends ToolBehaviour<
  NoInfer<InferArgs<P>>,
  NoInfer<InferValue<O>>
> {
  parameters: P
  output: ToolOutput<O, NoInfer<InferArgs<P>>, NoInfer<InferValue<O>>>
}

/**
 * Builds a tool whose argument and output types are inferred from its schemas.
 * None of its functions is ever called with arguments that break `parameters`.
 * @throws JsonSchemaError for a schema that cannot be enforced.
 */
export function defineTool<const P extends ParametersSpec, const O extends ValueSpec>(
  options: DefineToolOptions<P, O>,
): ToolDefinition {
  const tool = options as unknown as ToolDefinition
  const label = `tool "${tool.name}"`
  if (!options.output) throw new JsonSchemaError([`${label} needs output: { schema, render }`])
  const parameters = parameterSchemaSpecToJsonSchema(options.parameters ?? {}, `${label} parameters`)
  const violations = (args: unknown): string[] => validateJsonSchemaValue(parameters, args, '')
  const fits = (args: unknown): boolean => violations(args).length === 0
  // A presenter is given the arguments from the log, which keeps them as the model sent them.
  const presenting = <View>(sent: unknown, present: (args: unknown) => View): View | undefined => {
    const args = coerceArguments(parameters, sent)
    return fits(args) ? present(args) : undefined
  }
  // Upstream registers a tool that has no `render`, so such a plugin must load here too.
  const hasRender = typeof tool.output.render === 'function'
  const noRender = (): never => {
    throw new ToolOutputError(tool.name, ['it has no output.render function'])
  }

  return {
    ...tool,
    parameters,
    output: {
      ...tool.output,
      ...(!hasRender && { render: noRender }),
      schema: valueSchemaSpecToJsonSchema(options.output.schema, `${label} output.schema`),
    },
    async execute(args, exec) {
      const problems = violations(args)
      if (problems.length > 0) throw new ToolArgsError(problems)
      return hasRender ? tool.execute(args, exec) : noRender()
    },
    ...(tool.prepareArguments && {
      prepareArguments: (args, exec) => (fits(args) ? tool.prepareArguments!(args, exec) : args),
    }),
    ...(tool.isConcurrencySafe && { isConcurrencySafe: (args) => fits(args) && tool.isConcurrencySafe!(args) }),
    ...(tool.presentCall && { presentCall: (args) => presenting(args, (valid) => tool.presentCall!(valid)) }),
    ...(tool.presentResult && {
      presentResult: (args, result) => presenting(args, (valid) => tool.presentResult!(valid, result)),
    }),
  }
}
