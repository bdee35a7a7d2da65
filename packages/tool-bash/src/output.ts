import type { Agent } from '@dsh-keel/dsh-agent'
import { boundText, headOf, tailOf } from '@dsh-keel/dsh-common'
import type { ShellOutput } from '@dsh-keel/dsh-sandbox/shell'

/** Two streams of this size and their markers stay under the registry's cap, which would cut a result blindly. */
const MAX_STREAM_CHARS = 45_000
const MAX_HEAD_CHARS = 9000
export const MAX_TAIL_CHARS = 27_000

/** Puts each part that has text on a line of its own, and leaves the end of the last as it is. */
export function joinLines(...parts: (string | false | null | undefined)[]): string {
  return parts.reduce<string>(
    (text, part) => (part ? text + (text && !text.endsWith('\n') ? '\n' : '') + part : text),
    '',
  )
}

/** The text, or its two ends and the path of a file with all of it. */
export function fitText(text: string, agent: Agent | undefined): Promise<string> {
  return boundText(text, MAX_STREAM_CHARS, agent?.id ?? 'no-session')
}

/** A stream as the model will see it. If anything is left out, `text` says so and says where to find it. */
export async function fitStream(
  stream: ShellOutput,
  agent: Agent | undefined,
): Promise<{ text: string; truncated: boolean; spillPath?: string }> {
  const { head = '', text, truncated, spillPath } = stream
  if (!truncated) return { text: await fitText(text, agent), truncated: text.length > MAX_STREAM_CHARS }
  const shown = joinLines(headOf(head, MAX_HEAD_CHARS), truncationMarker(spillPath), tailOf(text, MAX_TAIL_CHARS))
  return { text: shown, truncated, spillPath }
}

export function truncationMarker(spillPath: string | undefined): string {
  return `[output truncated; ${spillPath ? `full output: ${spillPath} ` : 'the rest could not be saved'}]`
}
