import { runTask, type Agent } from '@dsh-keel/dsh-agent'
import { onAbort } from '@dsh-keel/dsh-common'
import type { SessionEvent } from '@dsh-keel/dsh-session'
import { ToolArgsError, validateJsonSchemaValue, type ObjectJsonSchema } from '@dsh-keel/dsh-tools'
import { beforeLastReply, createChild, noticeToChild, resultOf, taskMessage } from './child.ts'
import { snapshotSubagentDescriptor } from './descriptor.ts'
import type { SubagentProvider, SubagentResult, SubagentRun, SubagentStartRequest } from './types.ts'

const OUTPUT_TOOL = 'structured_output'

/** `spawn` starts a child that knows only its task, and `fork` one with a copy of its parent's history. */
export function stockProvider(name: 'spawn' | 'fork'): SubagentProvider {
  const seedFor = (parent: Agent) => (name === 'fork' ? beforeLastReply(parent.session) : undefined)
  return {
    name,
    capabilities: { outputSchema: true, depthLimit: true, toolFilter: true, persona: true },
    inheritsParentContext: name === 'fork',
    start: (request) => runOnce(name, request, seedFor(request.parent)),
    prepareContinuable: ({ parent }) => ({ seed: seedFor(parent) }),
  }
}

async function runOnce(
  provider: string,
  request: SubagentStartRequest,
  seed: readonly SessionEvent[] | undefined,
): Promise<SubagentRun> {
  const { label, persona, toolFilter, outputSchema, signal } = request
  let structured: unknown
  const { agent, dispose } = await createChild(request, {
    descriptor: snapshotSubagentDescriptor({ mode: 'one-shot', provider, label, persona, toolFilter }),
    seed,
    signal,
    setup: (child) => outputSchema && offerOutputTool(child, outputSchema, (value) => (structured = value)),
  })
  if (outputSchema) agent.inject(noticeToChild(`Finish by calling ${OUTPUT_TOOL}. Only what you give it is read.`))

  const run = async (): Promise<SubagentResult> => {
    const running = runTask(agent, taskMessage(request.prompt))
    const unlink = onAbort(signal, () => agent.cancel({ kind: 'parent' }))
    const result = resultOf(await running.finally(unlink))
    if (!outputSchema || result.stopReason !== 'completed') return result
    if (structured !== undefined) return { ...result, structured }
    return { ...result, stopReason: 'error', diagnostic: `it ended without calling ${OUTPUT_TOOL}` }
  }
  return { id: agent.id, localAgent: agent, result: run(), dispose }
}

function offerOutputTool(child: Agent, schema: ObjectJsonSchema, accept: (value: unknown) => void): void {
  child.ctx.tools.register({
    name: OUTPUT_TOOL,
    description: 'Give the result of your task. This ends your work.',
    parameters: schema,
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text: `${text}` }] },
    changesFiles: false,
    execute(args, exec) {
      const problems = validateJsonSchemaValue(schema, args, '')
      if (problems.length > 0) throw new ToolArgsError(problems)
      exec.concludeTurn()
      return 'Recorded.'
    },
  })
  // A listener may still refuse the call after its body has run, so only the final result counts.
  child.ctx.on(
    'tools/result',
    (exec, { isError }) => void (exec.name === OUTPUT_TOOL && !isError && accept(exec.arguments)),
  )
}
