// Every run loads this file, so it holds only what the model is told. The work is in `calls.ts`.
import type { Context } from '@deepseek-ai/cordis'
import type { ContentBlock } from '@dsh-keel/dsh-llm'
import { defineTool, type ToolResultView } from '@dsh-keel/dsh-tools'
import type { SendResult, TerminalSnapshot, TerminalStatus } from './types.ts'

export const name = 'tool-terminal'
export const inject: string[] = ['tools']

const TEXT = { type: 'string' } as const
const SESSION_ID = { ...TEXT, required: true } as const
const OBJECT = { type: 'object', additionalProperties: true } as const
const WAIT = { type: 'number', description: 'Wait up to this long for a prompt, even if nothing is printed.' } as const

const calls = (): Promise<typeof import('./calls.ts')> => import('./calls.ts')
const asText = (text: string): ContentBlock[] => [{ type: 'text', text }]

/** Registers the six terminal tools, which the model loads on demand. */
export function apply(ctx: Context): void {
  // A send has its own deadline, and an approval waits for a person.
  const waiting = { onDemand: true, timeoutMs: Infinity, output: SCREEN, presentResult: screenView }
  const tools = [
    defineTool({
      ...waiting,
      name: 'terminal_open',
      description:
        'Open an interactive terminal, for a REPL, debugger, editor or program that asks questions. Use bash for everything else.',
      parameters: {
        command: { ...TEXT, description: 'What to run. By default, a shell.' },
        type: { ...TEXT, description: 'By default, shell.' },
        name: TEXT,
        cwd: TEXT,
        timeoutMs: WAIT,
      },
      execute: async (args, exec) => (await calls()).open(ctx, args, exec),
      presentCall: ({ command, cwd }) => ({ card: 'terminal', title: command ?? 'bash', ...(cwd && { cwd }) }),
    }),
    defineTool({
      ...waiting,
      name: 'terminal_send',
      description: 'Type into a terminal, wait for its next prompt, and get what is new on its screen.',
      parameters: {
        sessionId: SESSION_ID,
        text: {
          ...TEXT,
          required: true,
          description: String.raw`Control characters are keys: \u0003 Ctrl-C, \u0004 Ctrl-D, \u001b Esc, \u001b[B Down.`,
        },
        submit: {
          type: 'boolean',
          description: 'Press Enter afterwards (default). With false and no text, only wait.',
        },
        timeoutMs: WAIT,
        run_in_background: { type: 'boolean', description: 'Wait as a job, which ends at the next prompt.' },
      },
      execute: async (args, exec) => (await calls()).send(ctx, args, exec),
      presentCall: ({ sessionId, text, submit = true }) => ({
        card: 'terminal',
        title: showKeys(text) || (submit ? '(Enter)' : '(wait)'),
        description: `In ${sessionId}`,
      }),
    }),
    defineTool({
      ...waiting,
      name: 'terminal_signal',
      description: 'Signal the program in the foreground of a terminal.',
      parameters: {
        sessionId: SESSION_ID,
        signal: { ...TEXT, required: true, enum: ['SIGINT', 'SIGTERM', 'SIGKILL', 'SIGTSTP', 'SIGHUP'] },
      },
      execute: async (args, exec) => (await calls()).signal(ctx, args, exec),
      presentCall: ({ sessionId, signal }) => ({
        card: 'generic',
        title: `${signal} to ${sessionId}`,
        kind: 'execute',
      }),
    }),
    defineTool({
      name: 'terminal_read',
      description: "Read the last lines of a terminal's scrollback.",
      onDemand: true,
      parameters: {
        sessionId: SESSION_ID,
        offset: { type: 'integer', description: 'How many of the newest lines to skip.' },
        count: { type: 'integer' },
      },
      output: {
        schema: OBJECT,
        render: (_args, { text, firstLine, lastLine, totalLines }) =>
          asText(
            lastLine ? `${text}\n[lines ${firstLine}-${lastLine} of ${totalLines}]` : `[it has ${totalLines} lines]`,
          ),
      },
      execute: async (args, exec) => (await calls()).read(ctx, args, exec),
      presentCall: ({ sessionId }) => ({ card: 'generic', title: sessionId, kind: 'read' }),
    }),
    defineTool({
      name: 'terminal_close',
      description: 'End a terminal and everything in it.',
      onDemand: true,
      parameters: { sessionId: SESSION_ID },
      output: { schema: OBJECT, render: ({ sessionId }) => asText(`Closed ${sessionId}.`) },
      execute: async (args, exec) => (await calls()).close(ctx, args, exec),
      presentCall: ({ sessionId }) => ({ card: 'generic', title: sessionId, kind: 'execute' }),
    }),
    defineTool({
      name: 'terminal_list',
      description: 'List your terminals.',
      onDemand: true,
      parameters: {},
      output: {
        schema: { type: 'array', items: OBJECT },
        render: (_args, listed) =>
          asText((listed as object[] as TerminalSnapshot[]).map(listLine).join('\n') || '(no terminals)'),
      },
      execute: async (_args, exec) => (await calls()).list(ctx, exec),
      presentCall: () => ({ card: 'generic', title: '', kind: 'read' }),
    }),
  ]
  for (const tool of tools) ctx.tools.register(tool)
}

type ScreenValue = Partial<SendResult> & { sessionId: string; jobId?: string }

const SCREEN = {
  schema: OBJECT,
  render: (_args: unknown, value: object) => asText(renderScreen(value as ScreenValue)),
  presentationMeta: (_args: unknown, value: object) => {
    const { sessionStatus, waitReason, cursor } = value as ScreenValue
    // A replay does not compare a screen that was taken at a moment which the clock chose.
    const dependsOnTiming = waitReason === 'inferred_idle' || waitReason === 'timeout'
    return { ...sessionStatus, dependsOnTiming, ...(cursor && { isFullScreen: true }) }
  },
}

const STATES = {
  stdin_read: 'is waiting for input',
  inferred_idle: 'is silent, and may still be working',
  timeout: 'is still working',
}

function renderScreen(value: ScreenValue): string {
  const { sessionId, jobId, viewport, truncated, cursor, waitReason, sessionStatus, refusals = [] } = value
  if (jobId) return `started background job ${jobId}`
  if (!waitReason) return `Sent. ${sessionId} is still waiting on an earlier send.`
  const state = waitReason === 'session_exit' ? statusText(sessionStatus!) : STATES[waitReason]
  return [
    ...(truncated ? ['[earlier lines are left out; terminal_read has the last 5,000]'] : []),
    viewport || '(nothing on the screen)',
    ...refusals.map((text) => `[sandbox: ${text}]`),
    `[${sessionId} ${state}${cursor ? `; full screen, cursor at row ${cursor.row}, column ${cursor.column}` : ''}]`,
  ].join('\n')
}

function statusText(status: TerminalStatus): string {
  if (status.kind === 'running') return 'is running'
  return status.exitCode === null
    ? `was ended by ${status.signal ?? 'a signal'}`
    : `exited with code ${status.exitCode}`
}

function listLine({ sessionId, name: label, command, type, status }: TerminalSnapshot): string {
  return `${sessionId} (${[label, command ?? type].filter(Boolean).join(': ')}) ${statusText(status)}`
}

function screenView(_args: unknown, { meta }: { meta?: unknown }): ToolResultView | undefined {
  const { exitCode } = (meta ?? {}) as { exitCode?: number | null }
  return typeof exitCode === 'number' ? { card: 'terminal', exitCode } : undefined
}

/** Control characters as a terminal echoes them, such as `^C`. */
function showKeys(text: string): string {
  // oxlint-disable-next-line no-control-regex
  return text.replace(/[\0-\x08\x0b-\x1f\x7f]/g, (key) => `^${String.fromCharCode(key.charCodeAt(0) ^ 64)}`)
}
