// The headers that tell a browser what an answer may do.

const COMMON = {
  'cache-control': 'no-store',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'x-dns-prefetch-control': 'off',
}

const STRICT = {
  'default-src': "'none'",
  'script-src': "'self'",
  'style-src': "'self'",
  'img-src': "'self' blob:",
  'connect-src': "'self'",
  'base-uri': "'none'",
  'form-action': "'none'",
  'frame-ancestors': "'none'",
}

const policyOf = (directives: Record<string, string>): string =>
  Object.entries(directives)
    .map((directive) => directive.join(' '))
    .join('; ')

export const OWN_HEADERS: Readonly<Record<string, string>> = {
  ...COMMON,
  'content-security-policy': policyOf({
    ...STRICT,
    'require-trusted-types-for': "'script'",
    'trusted-types': "'none'",
  }),
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
}

/** Browser halves add styles and markup. Other inline scripts than those of `hashes`, `eval` and other hosts stay forbidden. */
export const policyWithHalves = (hashes: readonly string[]): string =>
  policyOf({
    ...STRICT,
    'script-src': ["'self'", ...hashes].join(' '),
    'style-src': "'self' 'unsafe-inline'",
    'img-src': "'self' blob: data:",
    'connect-src': "'self' blob: data:",
    'font-src': "'self' data:",
    'media-src': "'self' blob: data:",
    'frame-src': "'self' blob:",
  })

/** What a plugin's answer starts with. A page of the plugin's own signs in by its referrer, so that is sent. */
export const PLUGIN_HEADERS: Readonly<Record<string, string>> = {
  ...COMMON,
  'content-security-policy': "frame-ancestors 'self'",
  'referrer-policy': 'same-origin',
}
