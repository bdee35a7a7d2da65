import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { errorMessage, printable } from '@dsh-keel/dsh-common'
import { continuesSession, type SessionRequest } from '@dsh-keel/dsh-frontend/open'
import { apiRoutes } from './api/routes.ts'
import { loadAssets } from './assets.ts'
import { openBrowser } from './browser.ts'
import { readFlags } from './flags.ts'
import { serve } from './http/server.ts'
import { Chats } from './live/chats.ts'
import { Feeds } from './live/feeds.ts'
import { Prompts } from './live/prompts.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** `url` holds the token, so it gives whoever has it all that the page can do. */
    webPage: { readonly url: string }
  }
}

export interface Config {
  /** 0 takes any free port. */
  port?: number
  /** Open the page in the default browser. */
  open: boolean
  /** The folder of new sessions. By default, the process's. */
  cwd?: string
}

export const name = 'web-app'
export const inject: string[] = ['agents', 'llm', 'sessions', 'sessionPersistence']

export const Config: Schema<Partial<Config>, Config> = Schema.object({
  port: Schema.natural().max(65_535),
  open: Schema.boolean().default(true),
  cwd: Schema.string(),
})

/** Serves the page on 127.0.0.1. Under `dsh` it prints the address once every row is active. */
export async function apply(ctx: Context, config: Config): Promise<void> {
  const flags = readFlags(ctx.get('cmdlineArgs')?.get() ?? [])
  const prompts = new Prompts(ctx)
  const chats = new Chats(ctx, { cwd: config.cwd ?? process.cwd(), preset: flags.session.preset })
  const feeds = new Feeds(ctx)
  prompts.onChange = chats.onChange = () => feeds.notifyAll()
  const server = await serve(ctx, {
    port: flags.port ?? config.port,
    assets: await loadAssets(),
    routes: apiRoutes({ ctx, chats, feeds, prompts }),
  })
  ctx.provide('webPage', { url: server.url })

  const launch = ctx.get('launch')
  const announce = async (): Promise<void> => {
    try {
      const place = await firstPlace(chats, flags.session)
      launch?.stdout.write(`${server.url}${place}\n`)
      if (config.open && flags.open) await openBrowser(ctx, server.issueOneTimeUrl() + place)
    } catch (error) {
      ctx.logger.error('%s', printable(errorMessage(error)))
      ctx.get('appExit')?.(1)
    }
  }
  // The host reports a failed boot.
  launch?.ready().then(announce, () => {})
}

/** The fragment that leads to the session that the command line asks for. */
async function firstPlace(chats: Chats, request: SessionRequest): Promise<string> {
  return continuesSession(request) ? `#/chat/${encodeURIComponent((await chats.open(request)).id)}` : ''
}
