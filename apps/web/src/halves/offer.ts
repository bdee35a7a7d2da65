// What the page offers to browser halves. The server and the page both read it, so it imports nothing.

export const SLOTS = [
  'settings.section',
  'settings.general.item',
  'settings.plugin.item',
  'settings.plugins.tab',
  'sidebar.footer.action',
  'shell.overlay',
  'conversation.view',
  'conversation.session.header.actions',
  'conversation.chat.assistant-actions',
  'conversation.input.dock',
  'conversation.input.overlay',
  'conversation.input.left',
  'conversation.input.right',
  'conversation.composer.dock',
  'tool.call.toolview',
] as const
export type SlotName = (typeof SLOTS)[number]

export const MODULES = [
  'react',
  'react/jsx-runtime',
  'react-dom',
  'react-dom/client',
  '@deepseek-ai/cordis',
  '@deepseek-ai/dsh-client-ui-primitives',
  '@deepseek-ai/dsh-client-ui-slots',
  '@deepseek-ai/dsh-client-runtime/client',
] as const
export type ModuleName = (typeof MODULES)[number]

/** Services of upstream's page that real halves wait for, and that this page lacks. */
export const MISSING_SERVICES: readonly string[] = [
  'conversation',
  'conversationEvents',
  'commandUi',
  'inputTriggers',
  'layout',
]

/** The server finds these by reading a half and the page by running it. Both use the same words, so each is said once. */
export function describeGap(kind: 'slot' | 'module' | 'service', name: string): string {
  return `Its browser half uses the ${kind} "${name}", which Keel's page does not have.`
}

/** One half, as the page is told of it. `id` is the name of its package. */
export interface HalfEntry {
  id: string
  url: string
  rev: string
  /** The ids of the rows that it belongs to. */
  rows: string[]
}

export interface Boot {
  entries: HalfEntry[]
  /** It opens plugins' routes. */
  token: string
  cwd: string
  /** How many events the server has had for halves so far. */
  eventCount: number
}

/** What has happened on the server since a tab last asked. */
export interface News {
  eventCount: number
  events: [name: string, ...args: unknown[]][]
  /** Changes when the list of sessions should be read again. */
  sessions: string
}

/** A row of `ctx.sessions.list`. */
export interface HalfSession {
  id: string
  title: string
  displayTitle: string
  cwd?: string
  updatedAt: number
  running: boolean
  /** What it waits for from a person. */
  pendingInteraction?: 'approval' | 'question'
  projectionValues?: Record<string, unknown>
}
