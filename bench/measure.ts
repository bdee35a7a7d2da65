import type { Sample, Subject, SubjectOptions } from './subject.ts'

/** What a part of the benchmark works with. */
export interface Bench {
  readonly upstream: string | undefined
  /** The programs of other harnesses, by name. */
  readonly peers: { readonly pi?: string; readonly codex?: string }
  /** The Node that runs every harness. */
  readonly node: string
  /** Another Node to compare start-up with. */
  readonly otherNode: string | undefined
  /** How many tasks the larger batch has. */
  readonly batchSize: number
  /** A subject that has run once, so that its caches are warm. It is removed at the end. */
  subject(options?: Partial<SubjectOptions>): Promise<Subject>
  /** How often to repeat a measurement that is usually repeated `usual` times. */
  runs(usual: number): number
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  return (sorted[Math.floor((sorted.length - 1) / 2)]! + sorted[Math.floor(sorted.length / 2)]!) / 2
}

/** The median of each measurement. They take turns, so that a slow spell of the machine falls on all of them. */
export async function inTurn<const T extends readonly (() => Promise<Partial<Sample>>)[]>(
  runs: number,
  measurements: T,
): Promise<{ [K in keyof T]: Sample }> {
  const samples = measurements.map((): Partial<Sample>[] => [])
  for (let run = 0; run < runs; run++) {
    for (const [index, measure] of measurements.entries()) samples[index]!.push(await measure())
  }
  const medianOf = (taken: Partial<Sample>[], key: keyof Sample): number =>
    median(taken.map((sample) => sample[key] ?? NaN))
  return samples.map((taken) => ({ ms: medianOf(taken, 'ms'), peakMb: medianOf(taken, 'peakMb') })) as {
    [K in keyof T]: Sample
  }
}

export function time(ms: number): string {
  return ms < 1000
    ? `${Number(ms.toPrecision(3))} ms`
    : `${(ms / 1000).toFixed(ms < 10_000 ? 2 : ms < 100_000 ? 1 : 0)} s`
}

export function timeAndMemory({ ms, peakMb }: Sample): string {
  return `${time(ms)}, ${Math.round(peakMb)} MB`
}

/** Starts a Markdown table, and returns a function that prints one row of it. */
export function table(title: string, ...columns: string[]): (...cells: string[]) => void {
  const row = (...cells: string[]): void =>
    console.log(`| ${columns.map((_, index) => cells[index] ?? '').join(' | ')} |`)
  console.log(`\n## ${title}\n`)
  row(...columns)
  console.log(`|${'---|'.repeat(columns.length)}`)
  return row
}
