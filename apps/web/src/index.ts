import { join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { readFrontEndArgs } from '@dsh-keel/dsh-command-line'
import { errorCode, errorMessage, placesOf, printable, type Launch } from '@dsh-keel/dsh-common'
import { openBrowser } from '@dsh-keel/dsh-subprocess/browser'
import { continuesSession } from '@dsh-keel/dsh-conversation'
import { apiRoutes } from './api/routes.ts'
import { loadAssets } from './assets.ts'
import { documentRoutes } from './halves/document.ts'
import { Gate } from './http/gate.ts'
import { serve } from './http/server.ts'
import { Chats } from './live/chats.ts'
import { Drafts } from './live/drafts.ts'
import { Feeds } from './live/feeds.ts'
import { Plugins } from './live/plugins.ts'
import { Prompts } from './live/prompts.ts'
import { WebServer } from './web-server.ts'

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
  /** The folder of new sessions. By default, the host's. */
  cwd?: string
  /** Where unsent messages are kept. By default, `$DSH_HOME/drafts`. */
  draftsDir?: string
}

export const name = 'web-app'
export const inject: string[] = ['agents', 'llm', 'sessions', 'sessionPersistence']

export const Config: Schema<Partial<Config>, Config> = Schema.object({
  port: Schema.natural().max(65_535),
  open: Schema.boolean().default(true),
  cwd: Schema.string(),
  draftsDir: Schema.string(),
})

/** Serves the page on 127.0.0.1. Under `dsh` it prints the address once every row is active. */
export async function apply(ctx: Context, config: Config): Promise<void> {
  const launch = ctx.get('keelLaunch')
  const announce = await start(ctx, config).catch((error: unknown) => {
    // A mistake on the command line is not this row's fault, so it is not reported as one.
    if (launch && ['USAGE', 'WEB_PORT'].includes(errorCode(error) ?? '')) return () => Promise.reject(error)
    throw error
  })
  const fail = (error: unknown): void => {
    process.stderr.write(printable(`dsh: ${errorMessage(error)}\n`))
    ctx.get('appExit')?.(1)
  }
  // The host reports a failed boot.
  launch?.ready().then(
    () => announce(launch).catch(fail),
    () => {},
  )
}

/** Starts the server, and returns what tells the user of it. */
async function start(ctx: Context, config: Config): Promise<(launch: Launch) => Promise<void>> {
  const { flags } = readFrontEndArgs('web', ctx.get('cmdlineArgs')?.get() ?? [])
  const prompts = new Prompts(ctx)
  const chats = new Chats(ctx, { cwd: config.cwd, preset: flags.preset })
  const feeds = new Feeds(ctx)
  const drafts = new Drafts(config.draftsDir ?? join(placesOf(ctx).home, 'drafts'), chats.cwd)
  const plugins = new Plugins(ctx)
  prompts.onChange = chats.onChange = () => feeds.notifyAll()
  chats.onOutput = ({ sessionId, callId, lines }) => feeds.peek(sessionId)?.acceptOutput(callId, lines)
  const gate = new Gate()
  const [assets, webServer] = [await loadAssets(), await webServerOf(ctx)]
  const server = await serve(ctx, {
    gate,
    webServer,
    port: flags.port ?? config.port,
    assets,
    documents: documentRoutes(ctx, gate, webServer, assets.get('/')!),
    api: apiRoutes({
      ctx,
      chats,
      drafts,
      feeds,
      plugins,
      prompts,
      pluginToken: gate.pluginToken,
      startsPlanning: flags.plan,
    }),
  })
  ctx.provide('webPage', { url: server.url })

  return async ({ stdout }) => {
    const chat = continuesSession(flags) ? await chats.open(flags, { choices: { plan: flags.plan } }) : undefined
    const place = chat ? `#/chat/${encodeURIComponent(chat.id)}` : ''
    stdout.write(`${server.url}${place}\n`)
    if (process.stderr.isTTY)
      process.stderr.write('Whoever has this address can run commands as you. Ctrl-C stops the server.\n')
    if (config.open && !flags.noOpen)
      await openBrowser(server.issueOneTimeUrl() + place, placesOf(ctx).env, (text) => ctx.logger.warn('%s', text))
  }
}

/** The stock profiles have a row for the service. A tree without one gets it here. */
async function webServerOf(ctx: Context): Promise<WebServer> {
  await ctx.get('keelLaunch')?.need('webServer')
  if (!ctx.get('webServer')) await ctx.plugin(WebServer)
  return ctx.get('webServer')!
}
