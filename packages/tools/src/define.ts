import { parameterSchemaSpecToJsonSchema, valueSchemaSpecToJsonSchema } from './compile.ts'
import { JsonSchemaError, ToolArgsError } from './errors.ts'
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

  return {
    ...tool,
    parameters,
    output: { ...tool.output, schema: valueSchemaSpecToJsonSchema(options.output.schema, `${label} output.schema`) },
    async execute(args, exec) {
      const problems = violations(args)
      if (problems.length > 0) throw new ToolArgsError(problems)
      return tool.execute(args, exec)
    },
    ...(tool.isConcurrencySafe && { isConcurrencySafe: (args) => fits(args) && tool.isConcurrencySafe!(args) }),
    ...(tool.presentCall && { presentCall: (args) => (fits(args) ? tool.presentCall!(args) : undefined) }),
    ...(tool.presentResult && {
      presentResult: (args, result) => (fits(args) ? tool.presentResult!(args, result) : undefined),
    }),
  }
}
