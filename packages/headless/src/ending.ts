import type { TurnEndReason } from '@dsh-keel/dsh-session'

export interface Failure {
  code: string
  message: string
  exitCode: 1 | 3
}

/** Why a turn's ending is not a finished task. Undefined if it is one. */
export function failureOfTurn(reason: TurnEndReason, sessionId?: string): Failure | undefined {
  // Not a whole command: the run's patches and URL are needed again, and a URL may hold a secret.
  const resume = sessionId ? ` To go on, run it again with --resume ${sessionId} in place of the task.` : ''
  switch (reason.kind) {
    case 'completed':
      return undefined
    case 'error':
      return { code: reason.error.code, message: reason.error.message, exitCode: 1 }
    case 'limit':
      return { code: 'LIMIT_REACHED', message: reason.message + resume, exitCode: 3 }
    case 'max-tokens': {
      const message = `The reply reached the model's output limit (max-tokens) and was cut short; no tool call in it was run.${resume}`
      return { code: 'MAX_TOKENS', message, exitCode: 1 }
    }
    case 'blocked':
      return { code: 'BLOCKED', message: 'A plugin blocked the turn in agent/pre-step.', exitCode: 1 }
    case 'aborted': {
      const why = reason.reason.kind === 'hook' ? `: ${reason.reason.reason}` : ` (${reason.reason.kind}).`
      return { code: 'ABORTED', message: `The turn was cancelled${why}`, exitCode: 1 }
    }
    case 'interrupted':
      return { code: 'ABORTED', message: 'The task was cancelled before it began.', exitCode: 1 }
  }
}
