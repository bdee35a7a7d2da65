import { resolve } from 'node:path'
import { count, errorCode, errorMessage, HarnessError, writeFileAtomic } from '@dsh-keel/dsh-common'
import { Session } from '@dsh-keel/dsh-session'
import type { RepairReport } from '@dsh-keel/dsh-session/persistence'
import { encodeLog, readLogFile, salvageLog } from '@dsh-keel/dsh-session-persistence-jsonl/files'
import type { Invocation } from './invocation.ts'
import { readTarget, resolveTarget, type Target } from './sources.ts'

type Verdict = Target &
  ({ ok: true; warnings: readonly string[] } | { ok: false; error: string; code: string | undefined })

export async function verify(call: Invocation): Promise<number> {
  const isNamed = call.words.length > 0
  const words = isNamed ? call.words : (await (await call.store()).summaries()).map(({ id }) => id)

  const verdicts: Verdict[] = []
  for (const word of words) {
    let target: Target = { id: word }
    try {
      if (isNamed) target = await resolveTarget(call.cli, word)
      const { kind, warnings } = await readTarget(call.cli, target)
      const notes = kind === 'abridged' ? ['An abridged snapshot: it can be shown, but not loaded.'] : []
      verdicts.push({ ...target, ok: true, warnings: [...warnings, ...notes] })
    } catch (error) {
      verdicts.push({ ...target, ok: false, error: errorMessage(error), code: errorCode(error) })
    }
  }

  const failures = verdicts.filter(({ ok }) => !ok).length
  call.report(verdicts, () => [
    ...verdicts.flatMap((verdict) => [
      `${verdict.ok ? 'ok    ' : 'FAILED'} ${verdict.id ?? verdict.path}`,
      ...(verdict.ok ? verdict.warnings : [verdict.error]).map((text) => `       ${text}`),
    ]),
    `${count(verdicts.length, 'log')} checked, ${failures} failed.`,
  ])
  return failures > 0 ? 1 : 0
}

export async function repair(call: Invocation): Promise<number> {
  const { id, path } = await resolveTarget(call.cli, call.words[0])
  const store = await call.store()
  const storedId = id ?? (await store.summaries()).find(({ location }) => location === resolve(path))?.id
  const report: RepairReport & { repaired?: string } = storedId ? await store.repair(storedId) : await repairFile(path!)

  call.report({ id: storedId, ...report }, () => {
    if (!report.original) return [`${storedId ?? path} is sound. Nothing was changed.`]
    const result = report.repaired ? `Wrote ${report.repaired}.` : `Repaired ${storedId}.`
    return [...report.changes, `${result} The original is kept at ${report.original}`]
  })
  return 0
}

/** A file outside the store stays as it is, and the mended copy goes beside it. */
async function repairFile(path: string): Promise<RepairReport & { repaired?: string }> {
  const isSound = await readLogFile(path).then(
    ({ warnings }) => warnings.length === 0,
    () => false,
  )
  if (isSound) return { changes: [] }
  const { header = Session.create().header, events, changes } = await salvageLog(path)
  if (events.length === 0) throw new HarnessError(`${path} holds no event that can be saved.`, 'SESSION_CORRUPT')
  const repaired = `${path.replace(/\.jsonl(\.zstd?)?$/, '')}.repaired.jsonl`
  await writeFileAtomic(repaired, encodeLog(header, events), { mode: 0o600 })
  return { original: path, repaired, changes }
}
