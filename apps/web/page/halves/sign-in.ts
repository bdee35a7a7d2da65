// Halves were written for a server that asks for no token, so the ways in which they reach it add one here.

const NAME = 'keel-token'
/** The elements that load what their `src` names. */
const LOADERS = [HTMLImageElement, HTMLMediaElement, HTMLSourceElement, HTMLIFrameElement, HTMLScriptElement]

/** The token opens only plugins' routes, and goes only to this server. */
export function signRequests(token: string): void {
  const ownUrl = (address: unknown): URL | undefined => {
    const url = URL.canParse(String(address), location.href) ? new URL(String(address), location.href) : undefined
    return url?.host === location.host && /^(?:http|ws):$/.test(url.protocol) ? url : undefined
  }
  const signed = <Address>(address: Address): Address | string => {
    const url = ownUrl(address)
    if (!url || /^\/(?:icon\.svg)?$/.test(url.pathname) || url.searchParams.get(NAME) === token) return address
    url.search += `${url.search ? '&' : ''}${NAME}=${token}`
    return url.href
  }
  /** Signs the argument at `place` of a function or a constructor. */
  const signing = <Target extends object>(target: Target, place = 0): Target => {
    const sign = (args: unknown[]): unknown[] => args.map((value, index) => (index === place ? signed(value) : value))
    return new Proxy(target, {
      apply: (call, self, args) => Reflect.apply(call as () => void, self, sign(args)),
      construct: (make, args, type) => Reflect.construct(make as () => void, sign(args), type),
    })
  }

  const { fetch } = window
  window.fetch = (input, init) => {
    const request = input instanceof Request ? input : undefined
    if (!ownUrl(request?.url ?? input)) return fetch(input, init)
    const headers = new Headers(init?.headers ?? request?.headers)
    headers.set(NAME, token)
    return fetch(input, { ...init, headers })
  }
  window.EventSource = signing(EventSource)
  window.WebSocket = signing(WebSocket)
  window.Audio = signing(Audio)
  window.open = signing(window.open)
  navigator.sendBeacon = signing(navigator.sendBeacon)
  XMLHttpRequest.prototype.open = signing(XMLHttpRequest.prototype.open, 1)

  for (const { prototype } of LOADERS) {
    const source = Object.getOwnPropertyDescriptor(prototype, 'src')!
    Object.defineProperty(prototype, 'src', { ...source, set: signing(source.set!) })
    prototype.setAttribute = function (this: Element, name, value) {
      Element.prototype.setAttribute.call(this, name, name === 'src' ? signed(value) : value)
    }
  }
  signStyles(signed)
  // Only a half's own links: one in a model's answer must not open a plugin's route.
  addEventListener(
    'click',
    ({ target }) => {
      const link = (target as Element).closest?.('a[href]')
      if (link instanceof HTMLAnchorElement && link.closest('.slot, .half-layer') && !link.closest('.markdown'))
        link.href = signed(link.href)
    },
    { capture: true },
  )
}

/** A style can be set in too many ways to wrap them all. An observer runs before the browser loads what a new style names. */
function signStyles(signed: (address: string) => string): void {
  const inCss = (css: string): string =>
    css.replace(/url\(\s*(["']?)((?:\/|http:)[^"')\s]*)\1\s*\)/g, (whole, _quote, address: string) =>
      signed(address) === address ? whole : `url("${signed(address)}")`,
    )
  const sign = (element: Element): void => {
    const isSheet = element instanceof HTMLStyleElement
    const css = (isSheet ? element.textContent : element.getAttribute('style')) ?? ''
    const changed = css.includes('url(') ? inCss(css) : css
    if (changed === css) return
    if (isSheet) element.textContent = changed
    else element.setAttribute('style', changed)
  }
  new MutationObserver((records) => {
    for (const { target, addedNodes } of records) {
      if (target instanceof Element) sign(target)
      for (const node of addedNodes)
        if (node instanceof Element) [node, ...node.querySelectorAll('style, [style]')].forEach(sign)
    }
  }).observe(document.documentElement, { subtree: true, childList: true, attributeFilter: ['style'] })
}
