export type { JsonValue } from '@dsh-keel/dsh-common'
export {
  assertObjectJsonSchema,
  assertSupportedJsonSchema,
  parameterSchemaSpecToJsonSchema,
  validateArgs,
  valueSchemaSpecToJsonSchema,
} from './compile.ts'

/** Upstream keeps its scheduler under this key. Plugins test that it is a symbol, to rule out an older version. */
export const TOOL_RUNTIME_SCHEDULER: unique symbol = Symbol.for('dsh.toolRuntimeScheduler')

export { coerceArguments } from './coerce.ts'
export * from './define.ts'
export {
  JsonSchemaError,
  TOOL_ABORTED,
  TOOL_ABORTED_BEFORE_DISPATCH,
  ToolArgsError,
  ToolNotFoundError,
  ToolOutputError,
} from './errors.ts'
export {
  type JsonSchema,
  type JsonSchema as JsonSchemaNode,
  type ObjectJsonSchema,
  validateJsonSchemaValue,
} from './json-schema.ts'
export { RUN_CODE_NAME, type ToolRestriction } from './registry.ts'
export type { ToolRun } from './run.ts'
export * from './runtime.ts'
export { ToolRuntime as default } from './runtime.ts'
export type * from './spec.ts'
export type { ParametersSpec as ParameterSchemaSpec, ValueSpec as ValueSchemaSpec } from './spec.ts'
export * from './types.ts'
export type { ToolExecution as ToolRunContext } from './types.ts'
export type * from './views.ts'
