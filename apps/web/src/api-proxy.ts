// `ctx.apiProxy`: lets a host half do with sessions what a person does on the page.
import { Service, type Context } from '@deepseek-ai/cordis'
import { errorCode, errorMessage, HarnessError } from '@dsh-keel/dsh-common'

declare module '@deepseek-ai/cordis' {
  interface Context {
    apiProxy: ApiProxy
  }
}

/** What the page's server does for each call. */
export interface SessionCalls {
  create(payload: { cwd?: string; agentPreset?: string }): Promise<{ sessionId: string }>
  /** The fork ends with the turn that holds the event `atSeq`. By default it has every turn. */
  fork(payload: { sessionId: string; atSeq?: number }): Promise<{ sessionId: string }>
  prompt(payload: PromptPayload): Promise<{ accepted: true }>
  cancel(payload: { sessionId: string }): Promise<{ accepted: true }>
}

interface PromptPayload {
  sessionId: string
  /** `steer` joins the running turn, and `queue` waits for its end. */
  mode?: 'queue' | 'steer'
  content: { type: 'text'; text: string }[]
}

type Result = { ok: true; value: unknown } | { ok: false; error: { code: string; message: string; details: object } }
type Call = (request: { rpcId: string; payload: object }) => Promise<{ rpcId: string; result: Result }>

const METHODS = ['create', 'fork', 'prompt', 'cancel'] as const

export class ApiProxy extends Service {
  readonly sessions: Record<keyof SessionCalls, Call>
  /** The page's server sets it. */
  calls: SessionCalls | undefined

  constructor(ctx: Context) {
    super(ctx, 'apiProxy')
    const run = async (method: keyof SessionCalls, payload: object): Promise<unknown> => {
      if (!this.calls) throw new HarnessError('apiProxy works only under `dsh web`.', 'UNAVAILABLE')
      return this.calls[method](payload as never)
    }
    const callOf =
      (method: keyof SessionCalls): Call =>
      async ({ rpcId, payload }) => ({
        rpcId,
        result: await run(method, payload).then((value): Result => ({ ok: true, value }), failure),
      })
    this.sessions = Object.fromEntries(METHODS.map((method) => [method, callOf(method)])) as ApiProxy['sessions']
  }
}

/** Callers expect codes such as `session-not-found`. */
function failure(error: unknown): Result {
  const code = errorCode(error)?.toLowerCase().replaceAll('_', '-') ?? 'internal'
  return { ok: false, error: { code, message: errorMessage(error), details: {} } }
}
