import { MIMEType } from 'node:util'
import { BINARY_PROBE_BYTES, clip } from '@dsh-keel/dsh-common'
import { legacyHookDecode } from '@exodus/bytes/encoding.js'
// @ts-expect-error The library has no types.
import sniffEncoding from 'html-encoding-sniffer'
import { WebError, type WebFetchResult } from '../types.ts'
import { get, parseUrl, type RequestScope } from './client.ts'

const ACCEPT = 'text/markdown, text/html;q=0.9, text/plain;q=0.8, */*;q=0.5'
const HTML_TYPE = /^(?:text\/html|application\/xhtml\+xml)$/
/** Servers give `application/octet-stream` to source files whose extension they do not know. */
const TEXT_TYPE = /^text\/|[/+-](?:json|ndjson|xml|yaml|toml|javascript|typescript|sh|sql|octet-stream)$/

/** The stock fetch provider. A status such as 404 is a result, since its page often says what to do. */
export async function fetchPage(scope: RequestScope, address: string): Promise<WebFetchResult> {
  const checkType = (contentType: string | undefined): void => {
    const essence = parseType(contentType)?.essence
    if (essence && !TEXT_TYPE.test(essence)) throw notText(clip(essence, 100))
  }
  const { url, statusCode, contentType, bytes } = await get(scope, parseUrl(address), {
    headers: { accept: ACCEPT },
    checkType,
  })
  const type = parseType(contentType)
  const isHtml = type ? HTML_TYPE.test(type.essence) : /^\s*<(?:!doctype )?html/i.test(bytes.toString('utf8', 0, 512))
  // A byte order mark counts most, then the header, and then the page's own <meta> tag.
  const encoding: string = sniffEncoding(bytes, {
    xml: !isHtml,
    transportLayerEncodingLabel: type?.params.get('charset') ?? undefined,
    defaultEncoding: 'UTF-8',
  })
  const content = legacyHookDecode(bytes, encoding)
  if (!isHtml && content.slice(0, BINARY_PROBE_BYTES).includes('\0')) throw notText('binary data')
  return { url: url.href, statusCode, body: { kind: isHtml ? 'html' : 'text', content }, truncated: false }
}

function parseType(header: string | undefined): MIMEType | undefined {
  try {
    return new MIMEType(header ?? '')
  } catch {
    return undefined
  }
}

function notText(what: string): WebError {
  const message = `The response is ${what}, and not a page or text. Download it with a command instead.`
  return new WebError(message, 'WEB_UNSUPPORTED_CONTENT_TYPE')
}
