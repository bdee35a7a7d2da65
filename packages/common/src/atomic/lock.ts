import { mkdirSync, readdirSync, rmdirSync, rmSync, unlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { sleep } from '../async.ts'
import { errorCode, HarnessError } from '../errors.ts'
import { LEASE_MS, liveOwnerOf, newProcessTag, type FileOwner } from './process-tag.ts'

const MAX_BACKOFF_MS = 15

export interface FileLockOptions {
  /** How long to wait for another holder. By default a minute, which outlasts a holder that died on another machine. */
  waitMs?: number
  signal?: AbortSignal
}

/**
 * Runs `work` while no other caller, in this process or another, holds the lock of `file`. It is not re-entrant.
 *
 * The lock is the folder `FILE.lock`. Each contender puts a file with a new name in it, and holds the lock if it then
 * sees no file of another live process. A killed holder's file is deleted by name, which cannot hit a later holder's.
 * @throws HarnessError `FILE_LOCKED` when the wait runs out.
 */
export async function withFileLock<T>(
  file: string,
  work: () => T | Promise<T>,
  { waitMs = 2 * LEASE_MS, signal }: FileLockOptions = {},
): Promise<T> {
  const folder = `${file}.lock`
  const claim = join(folder, `${newProcessTag()}.lock`)
  const giveUpAt = performance.now() + waitMs
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  for (let holder = tryToClaim(claim); holder; holder = tryToClaim(claim)) {
    if (performance.now() >= giveUpAt) {
      const who = holder.pid ? `process ${holder.pid}${holder.remote ? ' on another machine' : ''}` : 'another program'
      throw new HarnessError(`${file} is locked by ${who}. Wait for it to finish, or stop it.`, 'FILE_LOCKED')
    }
    await sleep(1 + Math.random() * MAX_BACKOFF_MS, signal)
  }

  const renewal = setInterval(() => ignoringErrors(() => utimesSync(claim, new Date(), new Date())), LEASE_MS / 6)
  renewal.unref()
  try {
    return await work()
  } finally {
    clearInterval(renewal)
    withdraw(claim)
  }
}

/** Takes the lock, or returns the process that has it. */
function tryToClaim(claim: string): FileOwner | undefined {
  const folder = dirname(claim)
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    writeFileSync(claim, '', { flag: 'wx', mode: 0o600 })
  } catch (error) {
    // The last holder has just removed the folder.
    if (errorCode(error) === 'ENOENT') return tryToClaim(claim)
    if (errorCode(error) !== 'EEXIST') throw error
    // Upstream's lock is a plain file of the same name. It is respected until it has gone unused for a lease.
    const holder = liveOwnerOf(folder)
    if (!holder) ignoringErrors(() => unlinkSync(folder))
    return holder ?? { pid: 0, remote: true }
  }
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    if (path === claim) continue
    const holder = liveOwnerOf(path)
    if (holder) return (withdraw(claim), holder)
    rmSync(path, { force: true })
  }
  return undefined
}

function withdraw(claim: string): void {
  rmSync(claim, { force: true })
  // This fails, as it should, while another process has a file there.
  ignoringErrors(() => rmdirSync(dirname(claim)))
}

function ignoringErrors(action: () => void): void {
  try {
    action()
  } catch {
    // Each caller says why the failure does not matter, or tries again later.
  }
}
