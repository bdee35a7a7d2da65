import type { Context } from '@deepseek-ai/cordis'
import { Dispatcher, isRecord, type JsonValue } from '@dsh-keel/dsh-common'
import type { FsTarget, FsWriteOutcome } from '@dsh-keel/dsh-fs'
import {
  defineTool,
  ToolArgsError,
  type FileDiff,
  type ToolCallView,
  type ToolDefinition,
  type ToolExecution,
  type ToolResultView,
} from '@dsh-keel/dsh-tools'
import { ESCALATION, exactPath, FILE_PATH, targetOf, withPermission } from './access.ts'
import { diffsOf } from './diffs.ts'
import { envelope } from './envelope.ts'
import { Digest } from './observations.ts'

const CHANGE = {
  path: { type: 'string', required: true },
  before: { oneOf: [{ type: 'string' }, { type: 'null' }], required: true },
  after: { type: 'string', required: true },
  /** What the log keeps, since the two texts may be of any size. */
  record: { type: 'json' },
} as const

export function writeTool(ctx: Context): ToolDefinition {
  const events = new Dispatcher(ctx)
  return defineTool({
    name: 'write',
    description: 'Create a file, or replace all of one. Missing folders are made.',
    parameters: {
      file_path: FILE_PATH,
      content: { type: 'string', required: true, description: 'The whole text of the file.' },
      ...ESCALATION,
    },
    output: {
      schema: {
        type: 'object',
        additionalProperties: false,
        properties: { ...CHANGE, operation: { type: 'string', required: true, enum: ['create', 'update'] } },
      },
      render: (_args, { path, operation }) => envelope(path, operation === 'create' ? 'Created file' : 'Updated file'),
      presentationMeta: (_args, { record = null }) => record,
    },
    prepareArguments: exactPath(ctx, 'file_path'),
    // An escalation waits for a person.
    timeoutMs: Infinity,
    async execute(args, exec) {
      const target = await targetOf(ctx, args.file_path, exec)
      const intent = await events.waterfall(exec.agent, 'fs/write-intent', [target, exec], () => undefined, OPTIONAL)
      const outcome = await withPermission(ctx, args, exec, target, (policy) =>
        ctx.fs.writeText(target, args.content, intent, exec.signal, policy, { keepLineEndings: true }),
      )
      return { ...(await report(events, target, outcome, exec)), operation: outcome.operation }
    },
    presentCall: (args) => callView('Write', { path: args.file_path, oldText: null, newText: args.content }),
    presentResult: (args, result) => resultView(result, { path: args.file_path, oldText: null, newText: args.content }),
  })
}

export function editTool(ctx: Context): ToolDefinition {
  const events = new Dispatcher(ctx)
  return defineTool({
    name: 'edit',
    description:
      'Replace exact text in a file. old_string must match in one place only, indentation included, and without the line numbers that read shows.',
    parameters: {
      file_path: FILE_PATH,
      old_string: { type: 'string', required: true, description: 'The text to replace.' },
      new_string: { type: 'string', required: true, description: 'What to put in its place. Empty to delete it.' },
      replace_all: { type: 'boolean', description: 'Replace every match.' },
      ...ESCALATION,
    },
    output: {
      schema: { type: 'object', additionalProperties: false, properties: CHANGE },
      render: ({ replace_all }, { path }) => [
        { type: 'text', text: `The file ${path} has been updated${replace_all ? ' at every match' : ''}.` },
      ],
      presentationMeta: (_args, { record = null }) => record,
    },
    prepareArguments: exactPath(ctx, 'file_path'),
    timeoutMs: Infinity,
    async execute(args, exec) {
      const { old_string: oldString, new_string: newString, replace_all: replaceAll = false } = args
      if (oldString === '') throw new ToolArgsError(['old_string is empty; to create or fill a file, use write'])
      if (oldString === newString) throw new ToolArgsError(['old_string and new_string are the same'])
      const target = await targetOf(ctx, args.file_path, exec)
      const intent = await events.waterfall(exec.agent, 'fs/edit-intent', [target, exec], () => undefined, OPTIONAL)
      const outcome = await withPermission(ctx, args, exec, target, (policy) =>
        ctx.fs.editText(target, { oldString, newString, replaceAll }, intent, exec.signal, policy),
      )
      return report(events, target, outcome, exec)
    },
    presentCall: ({ file_path: path, old_string: oldText, new_string: newText, replace_all }) =>
      callView(replace_all ? 'Edit every match in' : 'Edit', { path, oldText, newText }),
    presentResult: ({ file_path: path, old_string: oldText, new_string: newText }, result) =>
      resultView(result, { path, oldText, newText }),
  })
}

const OPTIONAL = { optional: true }

/** Announces a change that has been made, and builds the tool's value. */
async function report(
  events: Dispatcher,
  target: FsTarget,
  { version, before, after }: Omit<FsWriteOutcome, 'operation'>,
  exec: ToolExecution,
): Promise<{ path: string; before: string | null; after: string; record: JsonValue }> {
  events.emit(exec.agent, 'fs/observed', target, { kind: 'present', version }, exec)
  const path = target.displayPath
  const { file_path: askedPath } = exec.arguments as { file_path: string }
  // A new file's text is in the call's arguments already.
  const diffs = before === null ? { diffs: [] } : await diffsOf(askedPath, before, after)
  return { path, before, after, record: { path, digest: new Digest().add(after).finish(), ...diffs } }
}

function callView(verb: string, diff: FileDiff): ToolCallView {
  return { card: 'diff', title: `${verb} ${diff.path}`, diffs: [diff], locations: [{ path: diff.path }] }
}

function resultView(result: { isError: boolean; meta?: JsonValue }, asked: FileDiff): ToolResultView | undefined {
  if (result.isError) return undefined
  const logged: unknown = isRecord(result.meta) && result.meta.diffs
  return { card: 'diff', diffs: Array.isArray(logged) && logged.length > 0 ? logged : [asked] }
}
