// Finds and reads the output folders of batches, also while they are being written.
import { createReadStream, existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { isRecord } from '@dsh-keel/dsh-common'
import type { BatchRecord, TaskResult } from './results.ts'

export const RECORD_FILE = 'batch.json'
export const RESULTS_FILE = 'results.jsonl'
/** What a batch needs in order to go on. */
export const STATE_FOLDER = '.dsh-batch'

const STATUSES = new Set<unknown>(['passed', 'failed', 'limit', 'error'])

export interface StoredBatch extends BatchRecord {
  /** Its output folder. */
  dir: string
}

export function isOutput(dir: string): boolean {
  return existsSync(join(dir, STATE_FOLDER))
}

export function isInsideOutput(path: string): boolean {
  return isOutput(path) || (dirname(path) !== path && isInsideOutput(dirname(path)))
}

/** The file in the home that says where a batch's output is. */
export function pointerFile(home: string, id: string): string {
  return join(home, 'batches', id)
}

export function readRecord(dir: string): StoredBatch | undefined {
  const file = join(dir, RECORD_FILE)
  const record = existsSync(file) ? parsed(readFileSync(file, 'utf8')) : undefined
  return typeof record?.id === 'string' ? { ...(record as unknown as BatchRecord), dir } : undefined
}

/** The batches that were run with this home and whose output is still there, the latest first. */
export function listBatches(home: string): StoredBatch[] {
  const folder = join(home, 'batches')
  const batches = (existsSync(folder) ? readdirSync(folder) : []).flatMap((id) => {
    const batch = id.startsWith('.') ? undefined : readRecord(readFileSync(pointerFile(home, id), 'utf8'))
    return batch?.id === id ? [batch] : []
  })
  return batches.sort((a, b) => b.startedAt - a.startedAt)
}

export async function* readResults(dir: string): AsyncGenerator<TaskResult> {
  for await (const value of readJsonLines(join(dir, RESULTS_FILE))) {
    if (typeof value.id === 'string' && STATUSES.has(value.status)) yield value as unknown as TaskResult
  }
}

/** The start of a result's diff, as text. Nothing outside the folder of diffs is read, whatever the result names. */
export async function readDiff(
  dir: string,
  { diff }: TaskResult,
  maxBytes: number,
): Promise<{ text: string; isCut: boolean } | undefined> {
  if (!diff || !existsSync(join(dir, diff))) return undefined
  const file = realpathSync(join(dir, diff))
  const stats = statSync(file)
  if (!stats.isFile() || dirname(file) !== join(dir, 'diffs')) return undefined
  return { text: String(await buffer(createReadStream(file, { end: maxBytes - 1 }))), isCut: stats.size > maxBytes }
}

/** The objects in a file, which need not exist. A line that a kill cut short is left out. */
export async function* readJsonLines(file: string): AsyncGenerator<Record<string, unknown>> {
  if (!existsSync(file)) return
  const handle = await open(file)
  try {
    for await (const line of handle.readLines({ autoClose: false })) {
      const value = parsed(line)
      if (value) yield value
    }
  } finally {
    await handle.close()
  }
}

function parsed(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text.trim())
    return isRecord(value) ? value : undefined
  } catch {
    return undefined
  }
}
