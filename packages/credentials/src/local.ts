import { placesOf } from '@dsh-keel/dsh-common'
import { credentialFiles, removeCredential, resolveCredential, SERVICE_SOURCES, storeCredential } from './index.ts'
import { changeRecord, readRecords } from './records.ts'
import {
  CredentialProvider,
  parseCredentialKey,
  type CredentialInfo,
  type CredentialRecord,
  type RecordChange,
  type ResolvedCredential,
} from './service.ts'

/** The environment, `.credentials.yaml` and the two `.env` files. Each call reads them afresh. */
export class LocalCredentialProvider extends CredentialProvider {
  async resolve(ref: string): Promise<ResolvedCredential | undefined> {
    const found = await resolveCredential(ref, placesOf(this.ctx))
    return found && { ...found, source: SERVICE_SOURCES[found.source] }
  }

  async describe(ref: string): Promise<CredentialInfo> {
    const source = (await this.resolve(ref))?.source
    return { configured: !!source, ...(source && { source }), writable: source !== 'env' }
  }

  /** A variable of the environment still wins, which `describe` tells by `writable`. */
  async set(ref: string, value: string): Promise<void> {
    await storeCredential(ref, value, placesOf(this.ctx))
    this.notifyUpdated(ref)
  }

  async unset(ref: string): Promise<void> {
    if (await removeCredential(ref, placesOf(this.ctx))) this.notifyUpdated(ref)
  }

  override async readRecord(key: string): Promise<CredentialRecord | undefined> {
    return (await readRecords(this.file)).get(key)
  }

  override async listRecords(): Promise<{ key: string; kind: string }[]> {
    return [...(await readRecords(this.file))].map(([key, { kind }]) => ({ key, kind }))
  }

  override async modifyRecord(key: string, change: RecordChange): Promise<CredentialRecord | undefined> {
    const { record, isChanged } = await changeRecord(
      this.file,
      parseCredentialKey(key),
      async (old) => (await change(old)) ?? old,
    )
    if (isChanged) this.notifyRecordUpdated(key)
    return record
  }

  override async deleteRecord(key: string): Promise<void> {
    if ((await changeRecord(this.file, key, async () => undefined)).isChanged) this.notifyRecordUpdated(key)
  }

  private get file(): string {
    return credentialFiles(placesOf(this.ctx)).credentials
  }
}

export default LocalCredentialProvider
