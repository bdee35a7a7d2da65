// The parts of the library pi-ai's interface that the adapter uses. The plugin brings the library.

export interface PiModel {
  id: string
  name: string
  api: string
  provider: string
  reasoning: boolean
  /** `null` marks a level that the model lacks. */
  thinkingLevelMap?: Record<string, string | null | undefined>
  input: string[]
  contextWindow: number
  maxTokens: number
}

export type PiBlock = (
  | { type: 'text'; text: string }
  | { type: 'thinking'; thinking: string }
  | { type: 'toolCall'; id: string; name: string; arguments: object }
) &
  Signatures

/** What a provider attaches to a block, and wants back with it. */
export interface Signatures {
  textSignature?: string
  thinkingSignature?: string
  thoughtSignature?: string
  redacted?: boolean
}

export interface PiReply {
  content: PiBlock[]
  usage: { input: number; output: number; cacheRead: number; cacheWrite: number }
  errorMessage?: string
}

export type PiEvent =
  | { type: 'start' }
  | { type: `${'text' | 'thinking' | 'toolcall'}_${'start' | 'end'}`; contentIndex: number }
  | { type: `${'text' | 'thinking' | 'toolcall'}_delta`; contentIndex: number; delta: string }
  | { type: 'done'; reason: 'stop' | 'length' | 'toolUse'; message: PiReply }
  | { type: 'error'; reason: 'aborted' | 'error'; error: PiReply }

export interface PiProvider {
  getModels(): readonly PiModel[]
  streamSimple(model: PiModel, context: object, options: object): AsyncIterable<PiEvent>
}

/** A reply's `replayState`: the signatures of each of its blocks, in order. */
export interface ReplayState {
  signatures: Signatures[]
}
