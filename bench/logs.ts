import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Subject } from './subject.ts'

const STEPS_A_WRITE = 1000

/** Runs a short task for real, and returns the path of its log. */
export async function recordLog(keel: Subject, task: string): Promise<string> {
  keel.clear('sessions')
  await keel.work(task)
  const root = join(keel.home, 'sessions')
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' })
  return join(
    root,
    files.find((file) => file.endsWith('.jsonl'))!,
  )
}

/** Grows a real log to `steps` steps by repeating its second step, which is much quicker than running them. */
export function stretchLog(path: string, steps: number): void {
  const lines = readFileSync(path, 'utf8').trimEnd().split('\n')
  const [second, third] = [2, 3].map((step) =>
    lines.findIndex((line) => line.includes('"step/start"') && line.includes(`"step":${step}`)),
  ) as [number, number]
  const template = lines.slice(second, third)
  const moved = (line: string, step: number, by: number): string =>
    `${line
      .replace(/(?<="seq":|"sourceEventSeqs":\[)\d+/g, (seq) => `${Number(seq) + by}`)
      .replace(/"step":\d+/, `"step":${step}`)
      .replaceAll('bench-2"', `bench-${step}"`)}\n`

  writeFileSync(path, `${lines.slice(0, second).join('\n')}\n`)
  let batch = ''
  for (let step = 2; step <= steps; step++) {
    for (const line of template) batch += moved(line, step, (step - 2) * template.length)
    if (step % STEPS_A_WRITE !== 0) continue
    appendFileSync(path, batch)
    batch = ''
  }
  appendFileSync(
    path,
    batch +
      lines
        .slice(third)
        .map((line) => moved(line, steps + 1, (steps - 2) * template.length))
        .join(''),
  )
}
