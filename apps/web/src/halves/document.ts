// The page's HTML and the scripts of browser halves: what a browser loads by address and not through the API.
import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import type { Context } from '@deepseek-ai/cordis'
import { decodeText, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import type { Asset } from '../assets.ts'
import { createApi, type Api } from '../http/api.ts'
import type { Gate } from '../http/gate.ts'
import { policyWithHalves } from '../http/headers.ts'
import type { WebServer } from '../web-server.ts'
import { findHalves } from './packages.ts'

/** The page loads the code for halves only if it finds this. */
const MARK = '<meta name="keel-halves" />'
/**
 * Collects what the halves' scripts hand in, each with the id of its script. It comes before any script that a plugin
 * puts into the HTML, since such a script may wrap `load`.
 */
const MODULE_LOADER = `<script>
window.__ModuleLoader__ = { handedIn: [], load: (module) => void __ModuleLoader__.handedIn.push([document.currentScript?.dataset.half, module]) }
</script>`

export function documentRoutes(ctx: Context, gate: Gate, webServer: WebServer, index: Asset): Api {
  const plain = decodeText(index.body, 'The page')
  const tapped = (html: string, tap: (html: string) => string): string => {
    try {
      const changed = tap(html)
      if (changed.includes('/page.js')) return changed
      throw new Error('it removed the page’s own script')
    } catch (error) {
      ctx.logger.warn('%s', `A plugin's change to the page's HTML is not used: ${errorMessage(error)}`)
      return html
    }
  }
  return createApi()
    .get('/', (c) => {
      const marked = findHalves(ctx).length > 0 ? plain.replace('</head>', `${MARK}</head>`) : plain
      const changed = [...webServer.taps].reduce(tapped, marked)
      const html = marked === plain ? changed : changed.replace('<head>', `<head>${MODULE_LOADER}`)
      return c.html(html, 200, html === plain ? {} : { 'content-security-policy': policyWithHalves(hashesOf(html)) })
    })
    .get('/plugins/:id{(?:@[^/]+/)?[^/]+}/client.js', async (c) => {
      gate.admitToPlugin(c.env.incoming)
      const half = findHalves(ctx).find(({ id }) => id === c.req.param('id'))
      const body = half && (await readFile(half.file).catch(() => undefined))
      if (!body) throw new HarnessError('No running plugin has this browser half.', 'NOT_FOUND')
      return c.body(body, 200, { 'content-type': 'text/javascript; charset=utf-8' })
    })
}

/** The policy allows exactly the inline scripts that plugins put into the HTML. */
function hashesOf(html: string): string[] {
  return [...html.matchAll(/<script\b[^>]*>(.*?)<\/script/gis)]
    .filter(([, text]) => text)
    .map(([, text]) => `'sha256-${createHash('sha256').update(text!.replace(/\r\n?/g, '\n')).digest('base64')}'`)
}
