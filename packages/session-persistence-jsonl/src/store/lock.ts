import { readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { errorCode, HarnessError, LEASE_MS, liveOwnerOf, newProcessTag, printable, sleep } from '@dsh-keel/dsh-common'
import type { SessionHolder } from '@dsh-keel/dsh-session/persistence'

/** `writer.<pid>.<start time>.<machine>.<random>.lock`. All of it is in the name, so a claim is never half written. */
const CLAIM_PATTERN = /^writer\.[1-9]\d*\.\d*\.\w+\.\w+\.lock$/
const RENEW_MS = LEASE_MS / 6
const MAX_ATTEMPTS = 20
const MAX_BACKOFF_MS = 25

/**
 * The right to write a session. Each contender makes a claim file of its own, then looks for others, and holds
 * the lock if it sees no live one. No name is ever used twice, so clearing a dead claim cannot hit a new one,
 * as it could if contenders took over a single lock file.
 */
export class WriterLock {
  readonly #path: string
  readonly #timer: NodeJS.Timeout
  #renewedAt = Date.now()
  #lost = false

  private constructor(path: string) {
    this.#path = path
    this.#timer = setInterval(() => this.#renew(), RENEW_MS).unref()
  }

  /** @throws HarnessError `SESSION_LOCKED`, having written nothing. */
  static async acquire(dir: string, id: string): Promise<WriterLock> {
    for (let attempt = 1; ; attempt++) {
      const holder = holderOf(dir)
      if (holder) throw locked(id, holder)

      const own = `writer.${newProcessTag()}.lock`
      writeFileSync(join(dir, own), '', { flag: 'wx', mode: 0o600 })
      const others = readdirSync(dir).filter((name) => name !== own && isClaim(name))
      const rival = holderOf(dir, others)
      for (const name of rival ? [own] : others) rmSync(join(dir, name), { force: true })
      if (!rival) return new WriterLock(join(dir, own))

      // Both may have seen each other and stepped back.
      if (attempt === MAX_ATTEMPTS) throw locked(id, rival)
      await sleep(Math.random() * MAX_BACKOFF_MS)
    }
  }

  /** False once the claim is gone: this process was stopped for longer than its lease, or the folder was deleted. */
  get held(): boolean {
    if (Date.now() - this.#renewedAt > 2 * RENEW_MS) this.#renew()
    return !this.#lost
  }

  release(): void {
    clearInterval(this.#timer)
    rmSync(this.#path, { force: true })
  }

  #renew(): void {
    try {
      const now = new Date()
      utimesSync(this.#path, now, now)
      this.#renewedAt = now.getTime()
    } catch (error) {
      if (errorCode(error) === 'ENOENT') this.#lost = true
    }
  }
}

function isClaim(name: string): boolean {
  return CLAIM_PATTERN.test(name)
}

/** The live process among the claims in a session's folder. */
export function holderOf(dir: string, names: readonly string[] = readdirSync(dir)): SessionHolder | undefined {
  for (const name of names.filter(isClaim)) {
    const holder = liveOwnerOf(join(dir, name))
    if (holder) return holder
  }
  return undefined
}

function locked(id: string, { pid, remote }: SessionHolder): HarnessError {
  const where = remote ? ` on another machine or container (if it has died, wait ${LEASE_MS / 1000} s)` : ''
  const message = `Session ${printable(id)} is open in process ${pid}${where}. Close it there, or work on a copy with --fork.`
  return new HarnessError(message, 'SESSION_LOCKED')
}
