import type { Session } from '@dsh-keel/dsh-session'
import { ReviewHistory, type Item } from './history.ts'

/** Writes the one message that the reviewer gets. */
export class BriefWriter {
  readonly #histories = new WeakMap<Session, ReviewHistory>()

  /**
   * @param root The session where the person speaks. A subagent's authority comes only from there.
   * @param action The pending action, as JSON.
   * @param callSeq Where the pending call is in the log. It is left out of the history.
   */
  write(session: Session, root: Session | undefined, action: string, callSeq: number | undefined): string {
    const own = this.#historyOf(session)
    const inherited = root && root !== session ? this.#historyOf(root) : undefined
    const human = inherited?.instructions.items ?? []
    // A forked subagent's log starts with copies of the person's messages.
    const copied = new Set(human.map(({ messageId }) => messageId))
    const history = [...own.instructions.items, ...own.checkpoints.items, ...own.facts.items]
      .filter(({ seq, messageId }) => seq !== callSeq && !copied.has(messageId))
      .sort((a, b) => a.seq - b.seq)
    const constraints = own.constraints.items.length > 0 ? own.constraints : (inherited ?? own).constraints

    return Object.entries({
      ENVIRONMENT: JSON.stringify({ cwd: session.header.cwd }),
      PROJECT_INSTRUCTIONS: list(constraints.items),
      FILTERED_HISTORY: list([...human, ...history]),
      PENDING_ACTION: action,
    })
      .map(([title, json]) => `${title}\n${json}`)
      .join('\n\n')
  }

  #historyOf(session: Session): ReviewHistory {
    const history = this.#histories.get(session) ?? new ReviewHistory(session)
    this.#histories.set(session, history)
    return history.catchUp()
  }
}

function list(items: readonly Item[]): string {
  return `[${items.map(({ json }) => json).join(',\n')}]`
}
