import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { removeAbandonedDrafts, withFileLock, writeFileAtomic } from '../src/atomic-write.ts'

function scratch() {
  const dir = mkdtempSync(join(tmpdir(), 'keel-atomic-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  return dir
}

it('makes folders with their mode, and leaves nothing behind when it fails', async () => {
  const dir = scratch()
  await writeFileAtomic(join(dir, 'a/b'), 'text', { mode: 0o640, dirMode: 0o700, durable: true })
  expect([statSync(join(dir, 'a')).mode & 0o777, statSync(join(dir, 'a/b')).mode & 0o777]).toEqual([0o700, 0o640])
  await expect(writeFileAtomic(join(dir, 'a'), 'text')).rejects.toThrow('EISDIR')
  expect(readdirSync(dir)).toEqual(['a'])
})

it('lets callers take turns', async () => {
  const file = join(scratch(), 'count')
  writeFileSync(file, '0')
  const add = () => withFileLock(file, () => writeFileAtomic(file, `${+readFileSync(file, 'utf8') + 1}`))
  await Promise.all(Array.from({ length: 10 }, add))
  expect(readFileSync(file, 'utf8')).toBe('10')
})

it('respects the lock and the draft of a live process, and clears them once it is killed', async () => {
  const dir = scratch()
  const file = join(dir, 'data')
  const script = `
    import { withFileLock, writeFileAtomic } from ${JSON.stringify(new URL('../src/atomic-write.ts', import.meta.url))}
    import { writeSync } from 'node:fs'
    await withFileLock(${JSON.stringify(file)}, () => {
      writeFileAtomic(${JSON.stringify(file)}, 'half')
      writeSync(1, 'held')
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)
    })`
  const child = spawn(process.execPath, ['--import=tsx', '--input-type=module', '-e', script])
  onTestFinished(() => void child.kill('SIGKILL'))
  await once(child.stdout, 'data')
  await expect(withFileLock(file, () => {}, { waitMs: 0 })).rejects.toThrow(`locked by process ${child.pid}`)
  removeAbandonedDrafts(dir)
  expect(readdirSync(dir)).toHaveLength(2)

  child.kill('SIGKILL')
  await once(child, 'exit')
  expect(await withFileLock(file, () => 'ran', { waitMs: 0 })).toBe('ran')
  removeAbandonedDrafts(dir)
  expect(readdirSync(dir)).toEqual([])
})

it("waits for upstream's lock file until it is old", async () => {
  const file = join(scratch(), 'data')
  writeFileSync(`${file}.lock`, '')
  await expect(withFileLock(file, () => {}, { waitMs: 0 })).rejects.toThrow('locked by another program')
  utimesSync(`${file}.lock`, 1, 1)
  expect(await withFileLock(file, () => 'ran')).toBe('ran')
})
