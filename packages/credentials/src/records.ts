// Records lie under `records` in `.credentials.yaml`, which is hidden from the agent. That takes version 1 of the file.
import { isRecord, sameJson, snapshotJson, withFileLock, writeFileAtomic } from '@dsh-keel/dsh-common'
import { canonicalizeWatchPath } from '@dsh-keel/dsh-common/home-paths'
import { openCredentialsFile, type ParsedFile } from './credentials-file.ts'
import type { CredentialRecord, RecordChange } from './service.ts'

export async function readRecords(path: string): Promise<Map<string, CredentialRecord>> {
  return recordsOf(await openCredentialsFile(path))
}

/** Saves what `change` returns, or removes the record if that is undefined. */
export async function changeRecord(
  path: string,
  key: string,
  change: RecordChange,
): Promise<{ record: CredentialRecord | undefined; isChanged: boolean }> {
  const real = await canonicalizeWatchPath(path)
  return withFileLock(real, async () => {
    const file = await openCredentialsFile(path)
    const old = recordsOf(file).get(key)
    const record = await change(structuredClone(old))
    if (sameJson(record, old)) return { record, isChanged: false }
    if (record && record.kind !== 'api-key' && record.kind !== 'grant')
      throw new TypeError('The kind of a record is "api-key" or "grant".')

    const { document, keysAt, keys } = file
    if (keysAt.length === 0)
      document.contents = document.createNode({ version: 1, refs: keys.size ? document.contents : {} })
    if (document.get('records') == null) document.set('records', document.createNode({}))
    if (record) document.setIn(['records', key], document.createNode(snapshotJson(record)))
    else document.deleteIn(['records', key])
    await writeFileAtomic(real, document.toString({ lineWidth: 0 }), { mode: 0o600 })
    return { record, isChanged: true }
  })
}

function recordsOf({ document, keysAt }: ParsedFile): Map<string, CredentialRecord> {
  const records: unknown = keysAt.length > 0 && document.toJS().records
  return new Map(Object.entries(isRecord(records) ? records : {}) as [string, CredentialRecord][])
}
