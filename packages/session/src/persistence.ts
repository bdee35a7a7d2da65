import { Service, type Context } from '@deepseek-ai/cordis'
import type { Session } from './session.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    sessionPersistence: SessionPersistence
  }
}

/** `ctx.sessionPersistence`: where sessions are kept between processes. */
export abstract class SessionPersistence extends Service {
  constructor(ctx: Context) {
    super(ctx, 'sessionPersistence')
  }

  /**
   * Becomes the session's only writer, closes a turn that a crash left open, and returns the session.
   * The caller passes it to `ctx.sessions.open`; closing it there releases it.
   */
  abstract prepare(id: string): Promise<Session>
}

export default SessionPersistence
