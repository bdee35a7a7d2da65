import type { Context } from '@deepseek-ai/cordis'
import type { Chats } from '../live/chats.ts'
import type { Drafts } from '../live/drafts.ts'
import type { Feeds } from '../live/feeds.ts'
import type { Plugins } from '../live/plugins.ts'
import type { Prompts } from '../live/prompts.ts'

/** What the routes work with. */
export interface Services {
  readonly ctx: Context
  readonly chats: Chats
  readonly drafts: Drafts
  readonly feeds: Feeds
  readonly plugins: Plugins
  readonly prompts: Prompts
  /** Whether new sessions start in plan mode. */
  readonly startsPlanning: boolean | undefined
  /** It opens plugins' routes, and nothing else. */
  readonly pluginToken: string
}
