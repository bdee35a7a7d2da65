import { LlmError } from './failure.ts'

export const INVALID_CREDENTIAL_CODE = 'INVALID_CREDENTIAL'

export type ApiKeyCheck = { ok: true; value: string } | { ok: false; reason: 'empty' | 'illegalCharacters' }

/** Trims a key, and checks that an HTTP header can carry it. */
export function normalizeApiKey(raw: string): ApiKeyCheck {
  const value = raw.trim()
  if (!value) return { ok: false, reason: 'empty' }
  return /^[!-~]+$/.test(value) ? { ok: true, value } : { ok: false, reason: 'illegalCharacters' }
}

/**
 * The trimmed key.
 * @throws LlmError `INVALID_CREDENTIAL`, which names the plugin and the variable but never quotes the key.
 */
export function assertUsableApiKey(raw: string, plugin: string, variable: string): string {
  const check = normalizeApiKey(raw)
  if (check.ok) return check.value
  const problem = check.reason === 'empty' ? 'is blank' : 'holds a space or a character outside ASCII'
  throw new LlmError(`The key in ${variable}, which ${plugin} uses, ${problem}. Set it again.`, INVALID_CREDENTIAL_CODE)
}
