import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { HOST_EVENTS } from '../packages/plugin-tools/src/check/host-events.ts'
import { listPackages, ROOT } from '../scripts/lib/workspace.ts'

function eventsDeclaredIn(source: string) {
  const blocks = source.match(/^ {2}interface Events \{$.*?^ {2}\}/gms) ?? []
  return blocks.flatMap((block) => block.match(/(?<=^ {4}')[^']+/gm) ?? [])
}

// `dsh plugin check` warns about a listener for any event that is not in the list.
it('lists exactly the events that our packages declare', () => {
  const declared = listPackages(ROOT).flatMap(({ dir }) =>
    readdirSync(join(dir, 'src'), { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.ts'))
      .flatMap((file) => eventsDeclaredIn(readFileSync(join(dir, 'src', file), 'utf8'))),
  )
  expect(new Set(HOST_EVENTS.filter((name) => !name.startsWith('internal/')))).toEqual(new Set(declared))
})
