import type { Dispatcher } from '@dsh-keel/dsh-common'
import type { LlmRuntime } from '@dsh-keel/dsh-llm'
import type { SessionStore } from '@dsh-keel/dsh-session'
import type { SystemPrompt } from '@dsh-keel/dsh-system-prompt'
import type { ToolRuntime } from '@dsh-keel/dsh-tools'
import type { AgentRegistry } from '../registry.ts'

/** What the loop works with, looked up once: reading a service from a context is slow. */
export interface LoopServices {
  readonly agents: AgentRegistry
  readonly events: Dispatcher
  readonly llm: LlmRuntime
  readonly sessions: SessionStore
  readonly systemPrompt: SystemPrompt
  readonly tools: ToolRuntime
  readonly maxParallelToolCalls: number
}
