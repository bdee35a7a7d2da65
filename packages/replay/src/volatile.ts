import type { StreamChunk } from '@dsh-keel/dsh-llm'

/** Hides what differs from run to run. */
export type Mask = (text: string) => string

const TEMP_DIR = /(?:\/[^\s/"'\\:=,;|<>()]+){0,32}\/dsh-\w+\/[0-9a-f]{16}\b/g
const UUID = /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/g
const SPILL_FILE = new RegExp(String.raw`${TEMP_DIR.source}/[\w-]*${UUID.source}`)

export function maskOf(cwd: string, masks: readonly RegExp[]): Mask {
  const everywhere = masks.map((mask) => new RegExp(mask, mask.global ? mask.flags : `${mask.flags}g`))
  return (text) => {
    const steady = text.replaceAll(cwd, '{{cwd}}').replace(TEMP_DIR, '{{tmp}}').replace(UUID, '{{uuid}}')
    return everywhere.reduce((masked, mask) => masked.replace(mask, '{{masked}}'), steady)
  }
}

/** A recorded reply, with the temp folder of the replay wherever it names that of the record. */
export function withTempDir(chunks: StreamChunk[], tempDir: () => string): StreamChunk[] {
  const moved = (text: string): string =>
    // In the arguments of a call, a path is part of a JSON string.
    text.includes('/dsh-') ? text.replace(TEMP_DIR, () => JSON.stringify(tempDir()).slice(1, -1)) : text
  return chunks.map((chunk) => {
    if (chunk.type === 'tool-call-delta') return { ...chunk, argumentsDelta: moved(chunk.argumentsDelta ?? '') }
    if (chunk.type !== 'block-end' || chunk.block.type !== 'tool-call') return chunk
    return { ...chunk, block: { ...chunk.block, arguments: moved(chunk.block.arguments) } }
  })
}

/** Whether a call's arguments name the file with the rest of a long result. Each run gives that file another name. */
export function namesSpillFile(args: string): boolean {
  return args.includes('/dsh-') && SPILL_FILE.test(args)
}
