// Each function takes the text of a settings file and returns it without its secrets, or unchanged if it has none.

const SECRET_NAME =
  /token|secret|passw|passphrase|pwd|credential|api.?key|access.?key|private.?key|auth(?:ident|orization)|(?:^|[^a-z])(?:auth|pass|pw|key|otp|pat)$/i
/** Settings whose names only sound like secrets. */
const PLAIN_NAME = /always.?auth|credential.?providers?$/i
/** A value that holds no secret, whatever its name: a switch, or only the name of a variable. */
const PLAIN_VALUE = /^["']?(?:true|false|\$\{[\w.]+\??(?::?-)?\}|\$\w+|%\w+%)?["']?,?$/
const SETTING =
  /^(\s*)(?:[#;]+\s*)?(?:-\s+)?["']?(\/\/[^\s="']+(?=["']|\s*=)|[^\s="':]+(?::[^\s="':]+(?=\s*=))?)["']?(?:\s*[=:]\s*|\s+)(.*?)\s*$/

/** A user name alone is often a token over HTTP, and is never one over SSH. */
export function withoutUrlSecrets(text: string): string {
  return text
    .replace(/\b(https?:\/\/)(?!\$\{\w+\}(?::\$\{\w+\})?@)[^\s/"'<>]+@/gi, '$1')
    .replace(/(:\/\/)[^\s/:@"'<>$]*:[^\s/"'<>]+@/g, '$1')
    .replace(/(https?:\/\/[^\s/]+)\/t\/[\w-]{8,}(?=\/)/g, '$1')
    .replace(/([?&](?:access_|private_)?token=)[^\s&"'<>]+/gi, '$1')
}

function isSecret(name: string, value: string): boolean {
  return SECRET_NAME.test(name) && !PLAIN_NAME.test(name) && !PLAIN_VALUE.test(value)
}

/** Drops each setting that `drops` picks, with the further lines of its value. A setting in a comment counts too. */
function withoutLines(text: string, drops: (name: string, value: string) => boolean, indentContinues = true): string {
  const lines = text.split(/(?<=\n|\r(?!\n))/)
  const kept: string[] = []
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]!
    const [, indent = '', name, first = ''] = SETTING.exec(line) ?? []
    const start = index
    const continues = (): boolean => {
      const sofar = lines.slice(start, index + 1).join('')
      if (/\\\s*$/.test(sofar) || sofar.split(/"""|'''/).length === 2) return true
      return indentContinues && lines[index + 1]!.search(/\S/) > indent.length
    }
    if (name !== undefined && drops(name, first || 'on the next lines')) {
      while (index + 1 < lines.length && continues()) index++
      if (first === '' && index === start) kept.push(line)
    } else kept.push(line)
  }
  return withoutUrlSecrets(kept.join(''))
}

/** INI, TOML and YAML files, and others that have one setting on a line. */
export function settingsWithoutSecrets(text: string): string {
  // A table on one line, as in `corp = { url = "…", token = "…" }`, keeps its other keys.
  const inline = text.replace(
    /([{,])\s*["']?([\w-]+)["']?\s*[=:]\s*("[^"\n]*"|'[^'\n]*')\s*(?=[,}])/g,
    (all, _lead, name, value) => (isSecret(name, value) ? all.replace(value, '""') : all),
  )
  return withoutLines(inline, isSecret)
}

/** Bundler names each credential after its host, as in `BUNDLE_GEMS__EXAMPLE__COM: "user:password"`. */
export function bundlerWithoutSecrets(text: string): string {
  return withoutLines(
    text,
    (name, value) =>
      name.includes('__') && !/^BUNDLE_(?:BUILD|MIRROR|LOCAL|GEM)__/.test(name) && !PLAIN_VALUE.test(value),
  )
}

/** Projects choose their own property names, so only known settings, switches, numbers and addresses are kept. */
export function gradleWithoutSecrets(text: string): string {
  const known = /^(?:org\.gradle|systemProp|android|kotlin)\./
  const drops = (name: string, value: string): boolean =>
    isSecret(name, value) ||
    /-D\S*(?:passw|token|secret)/i.test(value) ||
    !(
      known.test(name) ||
      /^(?:true|false|\d{1,3}|https?:\/\/[^/]*\/?(?:[\w.-]{1,19}\/?)*)$/.test(withoutUrlSecrets(value))
    )
  return withoutLines(text, drops, false)
}

export function gitConfigWithoutSecrets(text: string): string {
  const drops = (name: string, value: string): boolean =>
    /^extraheader$/i.test(name) || isSecret(name, value) || /(?:password|token)=(?!\$)/i.test(value)
  // A setting may follow its section's name on the same line.
  const split = text.replace(/^(\s*\[[^\]\n]*\])[ \t]*(?=\w)/gm, '$1\n')
  const clean = withoutLines(split, drops, false)
  return clean === split ? text : clean
}

/** Maven's and NuGet's settings. */
export function xmlWithoutSecrets(text: string): string {
  const clean = (xml: string): string =>
    withoutUrlSecrets(xml)
      .replace(/<(servers|packageSourceCredentials|apikeys)\b[^]*?<\/\1\s*>/gi, '')
      .replace(/<([\w.-]+)>((?:[^<]|<!\[CDATA\[[^]*?\]\]>)*)<\/\1\s*>/g, (all, name, value) =>
        isSecret(name, value.trim()) ? '' : all,
      )
      .replace(/<add\s+key="([^"]*)"\s+value="([^"]*)"\s*\/>/g, (all, name, value) =>
        isSecret(name, value) ? '' : all,
      )
  return clean(text) === text ? text : clean(text.replace(/<!--[^]*?-->/g, ''))
}

/** Docker's and Composer's settings. The helpers that Docker names would hand out its credentials, so they go too. */
export function jsonWithoutSecrets(text: string): string {
  const holdsSecrets = /^(?:auths|credsStore|credHelpers|HttpHeaders|http-basic|bearer|.*-oauth)$/
  try {
    const value: unknown = JSON.parse(text)
    const clean = JSON.stringify(
      value,
      (name, item) => {
        if (holdsSecrets.test(name) || isSecret(name, String(item))) return undefined
        return typeof item === 'string' ? withoutUrlSecrets(item) : item
      },
      2,
    )
    return clean === JSON.stringify(value, undefined, 2) ? text : `${clean}\n`
  } catch {
    return text.trim() ? '{}\n' : text
  }
}

const ENV_ENTRY =
  /^[ \t]*(#+[ \t]*)?(?:export[ \t]+)?([\w.-]+)[ \t]*[=:][ \t]*("(?:\\.|[^"\\])*"|'[^']*'|`[^`]*`|[^\r\n]*)[^\r\n]*(?:\r\n?|\n|$)/gm
const PLACEHOLDER = /your|^<.*>$|\.\.\.|\u2026|xxx|change.?me|placeholder|example|replace|^sk-$/i

/**
 * A `.env` file without the variables called `names`, and without any other that repeats one of their values.
 * @param isTemplate In a file such as `.env.example`, a value that is plainly a placeholder stays.
 */
export function envWithoutKeys(text: string, names: ReadonlySet<string>, isTemplate: boolean): string {
  const keys = new Set<string>()
  const rest = text.replace(ENV_ENTRY, (all, _comment, name: string, written: string) => {
    const value = written
      .replace(/(?:^|\s)#.*/, '')
      .trim()
      .replace(/^(["'`])([^]*)\1$/, '$2')
    if (!names.has(name) || PLAIN_VALUE.test(value) || (isTemplate && PLACEHOLDER.test(value))) return all
    // A short value, such as `none` for a local server, would match lines that have nothing to do with it.
    if (value.length >= 12) keys.add(value)
    return `# ${name} is hidden from commands.\n`
  })
  const lines = rest.split(/(?<=\n|\r(?!\n))/)
  return lines.filter((line) => ![...keys].some((key) => line.includes(key))).join('')
}
