import type { Context } from '@deepseek-ai/cordis'
import type { Chats } from '../live/chats.ts'
import type { Feeds } from '../live/feeds.ts'
import type { Prompts } from '../live/prompts.ts'

/** What the routes work with. */
export interface Services {
  readonly ctx: Context
  readonly chats: Chats
  readonly feeds: Feeds
  readonly prompts: Prompts
}
