import { Service, type Context } from '@deepseek-ai/cordis'
import { Dispatcher, HarnessError } from '@dsh-keel/dsh-common'
import { VARIABLE_NAME } from './credentials-file.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    credentials: CredentialProvider
  }
  interface Events {
    'credentials/updated'(ref: string): void
    /** The same event, under the name that later versions of upstream give it. */
    'credentials/reference-updated'(ref: string): void
    'credentials/record-updated'(key: string): void
  }
}

export interface ResolvedCredential {
  value: string
  /** The stock provider gives `env`, `file`, `project-env` or `user-env`. */
  source: string
  /** The file that holds it. */
  path?: string
}

export interface CredentialInfo {
  configured: boolean
  source?: string
  /** False if `set` would have no effect, as when the environment has that variable. */
  writable: boolean
}

/** What a plugin keeps for an account, such as the tokens of a sign-in. */
export type CredentialRecord =
  | { kind: 'api-key'; key?: string; env?: Record<string, string> }
  | { kind: 'grant'; payload: unknown }

/** Returns the new record, or undefined to keep the one there is. */
export type RecordChange = (current: CredentialRecord | undefined) => Promise<CredentialRecord | undefined>

export const isCredentialRefName = (name: string): boolean => VARIABLE_NAME.test(name)
export const isCredentialKeySegment = (name: string): boolean => /^[a-z][a-z\d-]*$/.test(name)

/** The message does not repeat the text, which may be a key that was put in the wrong place. */
export function credentialRef(name: string): string {
  if (isCredentialRefName(name)) return name
  throw new TypeError('A credential is named like an environment variable, such as MY_API_KEY.')
}

export function credentialKey(scope: string, id: string): string {
  return parseCredentialKey(`${scope}/${id}`)
}

export function parseCredentialKey(key: string): string {
  const parts = key.split('/')
  if (parts.length === 2 && parts.every(isCredentialKeySegment)) return key
  throw new TypeError(`The key of a record is SCOPE/ID, in lowercase letters, digits and hyphens, not "${key}".`)
}

export const credentialKeyScope = (key: string): string => key.split('/')[0]!
export const credentialKeyId = (key: string): string => key.split('/')[1]!

/** `ctx.credentials`: keys by the name of their variable, and records by `SCOPE/ID`. */
export abstract class CredentialProvider extends Service {
  private readonly events: Dispatcher

  constructor(ctx: Context) {
    super(ctx, 'credentials')
    this.events = new Dispatcher(ctx)
  }

  abstract resolve(ref: string): Promise<ResolvedCredential | undefined>
  /** Safe to show: it never holds the value. */
  abstract describe(ref: string): Promise<CredentialInfo>
  abstract set(ref: string, value: string): Promise<void>
  abstract unset(ref: string): Promise<void>

  async readRecord(_key: string): Promise<CredentialRecord | undefined> {
    return undefined
  }

  async describeRecord(key: string): Promise<{ configured: boolean; kind?: string; writable: boolean }> {
    const record = await this.readRecord(key)
    return { configured: !!record, ...(record && { kind: record.kind }), writable: true }
  }

  async listRecords(): Promise<{ key: string; kind: string }[]> {
    return []
  }

  /** No other writer runs meanwhile, so a token can be refreshed exactly once. */
  async modifyRecord(_key: string, _change: RecordChange): Promise<CredentialRecord | undefined> {
    throw new HarnessError('This provider of credentials keeps no records.', 'INVALID_CREDENTIALS')
  }

  async deleteRecord(_key: string): Promise<void> {}

  protected notifyUpdated(ref: string): void {
    this.events.broadcast('credentials/updated', ref)
    this.events.broadcast('credentials/reference-updated', ref)
  }

  protected notifyRecordUpdated(key: string): void {
    this.events.broadcast('credentials/record-updated', key)
  }
}

export default CredentialProvider
