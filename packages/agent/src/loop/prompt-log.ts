import { fingerprint, sameJson } from '@dsh-keel/dsh-common'
import {
  createMessage,
  createTextMessage,
  textOf,
  type LlmResolvedModelInfo,
  type ToolSchema,
  type UserMessage,
} from '@dsh-keel/dsh-llm'
import { trackLastMessage, type RequestHeader, type StepRef } from '@dsh-keel/dsh-session'
import {
  renderContexts,
  renderContextSections,
  renderPart,
  renderPrompt,
  type PromptAssembly,
} from '@dsh-keel/dsh-system-prompt'
import type { Agent, PromptPartRecord } from '../types.ts'
import type { LoopServices } from './services.ts'

const PLUGIN = '@deepseek-ai/dsh-system-prompt'
const NO_CONTEXT = 'The earlier runtime context no longer applies.'

const lastContext = trackLastMessage(
  ({ role, source }) => role === 'user' && source.kind === 'plugin' && source.plugin === PLUGIN,
)

/** Logs what a request holds besides the conversation, each part only when it changes. */
export class PromptLog {
  readonly #agent: Agent
  readonly #services: LoopServices
  #loggedHeader = false
  #systemChanged = false
  /** The tool schemas of the last header. Unchanged tools are the same objects, so comparing with these is cheap. */
  #tools: readonly ToolSchema[] | undefined

  constructor(agent: Agent, services: LoopServices) {
    this.#agent = agent
    this.#services = services
  }

  /** The message that brings the model's runtime context up to date, if it is not. */
  contextMessage(assembly: PromptAssembly): UserMessage | undefined {
    const known = textOf(lastContext(this.#agent.session)?.content ?? [])
    const text = renderContexts(assembly) || (known && NO_CONTEXT)
    if (text === known) return undefined
    const sections = renderContextSections(assembly)
    return createTextMessage(text, { kind: 'plugin', plugin: PLUGIN, form: 'snapshot', sections })
  }

  logSystem(at: StepRef, assembly: PromptAssembly): void {
    const { session } = this.#agent
    const text = renderPrompt(assembly)
    if (text === session.systemPrompt()) return
    const content = text ? [{ type: 'text' as const, text }] : []
    const message = createMessage({ role: 'system', content, source: { kind: 'plugin', plugin: PLUGIN } })
    const seq = session.latest('system/message')?.seq
    session.append(
      'system/message',
      { ...at, message },
      seq === undefined
        ? { surfaceOp: 'append' }
        : { surfaceOp: { op: 'replace', startSeq: seq, endSeq: seq }, sourceEventSeqs: [seq] },
    )
    this.#systemChanged = true
  }

  /** Returns the header as the log holds it, so that the request is built from the log. */
  logHeader(at: StepRef, assembly: PromptAssembly, call: RequestHeader, info: LlmResolvedModelInfo): RequestHeader {
    const { session } = this.#agent
    const last = session.latest('request/header')?.data.header
    const toolsChanged = !sameJson(assembly.tools, this.#tools ?? last?.tools ?? [])
    this.#tools = assembly.tools

    if (toolsChanged || this.#systemChanged) session.append('prompt/parts', { ...at, parts: this.#parts(assembly) })
    this.#systemChanged = false

    if (!this.#loggedHeader || toolsChanged || !sameJson(call.config, last?.config)) {
      const header = { ...call, ...(assembly.tools.length > 0 && { tools: assembly.tools }) }
      session.append('request/header', { header, reason: this.#loggedHeader ? 'change' : last ? 'resume' : 'initial' })
      this.#loggedHeader = true
    }

    const { provider, model } = call.config
    const context = { provider, model, contextWindow: info.context?.contextWindow }
    if (!sameJson(context, session.requestContext())) session.append('request/context', context)
    return session.latest('request/header')!.data.header
  }

  #parts({ sections, tools, variables }: PromptAssembly): PromptPartRecord[] {
    const agent = this.#agent
    // A section or tool that no plugin registered was added by a listener during assembly.
    const listeners = this.#services.events.listenerNames(agent, 'system-prompt/assemble').join(', ') || 'unknown'
    const record = (
      kind: 'section' | 'tool',
      name: string,
      plugin: string | undefined,
      text: string,
    ): PromptPartRecord => {
      const hash = fingerprint(text)
      return { kind, name, plugin: plugin ?? listeners, hash }
    }
    return [
      ...sections.map((part) => record('section', part.name, part.plugin, renderPart(part, variables))),
      ...tools.map((tool) =>
        record('tool', tool.name, this.#services.tools.ownerOf(tool.name, agent), JSON.stringify(tool)),
      ),
    ]
  }
}
