import { chmodSync, existsSync, rmSync } from 'node:fs'
import { join, relative } from 'node:path'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { lines, workspace } from './support.ts'

const PATHS = ['a', 'b', 'dir/c', 'dir/d']
const operation = fc.record({
  path: fc.constantFrom(...PATHS),
  kind: fc.constantFrom('edit', 'edit', 'edit', 'delete', 'chmod'),
  line: fc.constantFrom(0, 1, 10, 19),
})
const operations = fc.array(operation, { minLength: 1, maxLength: 4 })

it("undo keeps all that the user wrote, removes the agent's work but for named conflicts, and redo reverses it", async () => {
  let serial = 0
  const property = fc.asyncProperty(operations, operations, operations, async (first, second, later) => {
    const w = await workspace({ a: lines(20), 'dir/c': lines(20), 'dir/stays': '' })
    const perform = (author, list) => {
      for (const { path, kind, line } of list) {
        const file = join(w.cwd, path)
        const text = existsSync(file) ? w.read(path) : lines(20)
        if (kind === 'edit') w.write({ [path]: text.split('\n').with(line, `${author} ${serial++}`).join('\n') })
        else if (kind === 'delete') rmSync(file, { force: true })
        else if (existsSync(file)) chmodSync(file, 0o755)
      }
    }
    await w.turn(() => perform('earlier', first))
    const before = w.tree()
    await w.turn(() => perform('agent', second))
    const after = w.tree()
    perform('user', later)
    const current = w.tree()

    const conflicts = (await w.undo(2))?.conflicts.map(({ file }) => relative(w.cwd, file)) ?? []
    const undone = w.tree()
    for (const path of PATHS) {
      expect(undone[path]?.match(/user \d+/g) ?? null).toEqual(current[path]?.match(/user \d+/g) ?? null)
      if (before[path] === after[path] || conflicts.includes(path)) expect(undone[path]).toBe(current[path])
      else expect(undone[path] ?? '').not.toContain('agent')
      if (current[path] === after[path]) expect(undone[path]).toBe(before[path])
    }
    await w.redo()
    expect(w.tree()).toEqual(current)
    await w.app.dispose()
  })
  await fc.assert(property, { seed: 15, numRuns: 25 })
})
