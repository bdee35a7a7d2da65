import { report } from '@dsh-keel/dsh-command-line'
import { count, errorMessage, isRecord, usageError } from '@dsh-keel/dsh-common'
import type { HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { examine } from './examine.ts'
import type { Finding } from './finding.ts'
import { composeTarget } from './target.ts'

export async function check(cli: Cli, words: string[], options: { with?: string }): Promise<number> {
  const all = await examine(cli, await composeTarget(cli, words, parseConfig(options.with)))

  // Each mount finds the same things again.
  const unique = [...new Map(all.map((finding) => [`${finding.source} ${finding.message}`, finding])).values()]
  const pick = (notes: boolean): Finding[] =>
    unique.filter(({ isNote }) => !!isNote === notes).map(({ kind, source, message }) => ({ kind, source, message }))
  const [findings, notes] = [pick(false), pick(true)]
  const line = (label: string, { source, message }: Finding): string =>
    `${source ? `${source}: ` : ''}${label}: ${message}`
  report(cli, { ok: findings.length === 0, findings, notes }, [
    ...findings.map((finding) => line(finding.kind, finding)),
    ...notes.map((note) => line('note', note)),
    findings.length > 0 ? `${count(findings.length, 'finding')}.` : 'Mounted, unmounted and remounted: no findings.',
  ])
  return findings.length > 0 ? 1 : 0
}

function parseConfig(text: string | undefined): unknown {
  if (text === undefined) return undefined
  try {
    const config: unknown = JSON.parse(text)
    if (isRecord(config)) return config
  } catch (error) {
    throw usageError(`--with takes the plugin's config as JSON: ${errorMessage(error)}.`)
  }
  throw usageError("--with takes the plugin's config as a JSON object.")
}
