import { readdirSync, readFileSync, readlinkSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { errorCode, fingerprint, HarnessError, printable, randomUUID, sleep } from '@dsh-keel/dsh-common'
import type { SessionHolder } from '@dsh-keel/dsh-session/persistence'

/** `writer.<pid>.<start time>.<machine>.<random>.lock`. All of it is in the name, so a claim is never half written. */
const CLAIM_PATTERN = /^writer\.([1-9]\d*)\.(\d*)\.(\w+)\.\w+\.lock$/
/** A holder whose process cannot be looked up counts as alive for this long after it last touched its claim. */
const LEASE_MS = 30_000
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

      const { started, machine } = thisProcess()
      const own = `writer.${process.pid}.${started}.${machine}.${randomUUID().slice(-12)}.lock`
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
  for (const name of names) {
    const [, digits, started, machine] = CLAIM_PATTERN.exec(name) ?? []
    if (!digits) continue
    const holder = { pid: Number(digits), remote: machine !== thisProcess().machine }
    const running = holder.remote ? undefined : isRunning(holder.pid, started!)
    const touchedAt = (): number => statSync(join(dir, name), { throwIfNoEntry: false })?.mtimeMs ?? 0
    if (running ?? Date.now() - touchedAt() < LEASE_MS) return holder
  }
  return undefined
}

/** Undefined if the pid is in use, but nothing tells whether by the same process. */
function isRunning(pid: number, started: string): boolean | undefined {
  try {
    process.kill(pid, 0)
  } catch (error) {
    if (errorCode(error) !== 'EPERM') return false
  }
  const status = processStatus(pid)
  return status && started ? !status.zombie && status.started === started : undefined
}

/** Linux only. The start time tells a process from a later one with the same pid. */
function processStatus(pid: number | 'self'): { started: string; zombie: boolean } | undefined {
  const stat = optional(() => readFileSync(`/proc/${pid}/stat`, 'latin1'))
  if (!stat) return undefined
  // The second field is the command's name, which may hold spaces and brackets.
  const fromThird = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  return { started: fromThird[19]!, zombie: fromThird[0] === 'Z' }
}

let identity: { started: string; machine: string } | undefined

/** `machine` is the same for processes that see the same pids. */
function thisProcess(): { started: string; machine: string } {
  if (identity) return identity
  const boot = optional(() => readFileSync('/proc/sys/kernel/random/boot_id', 'latin1')) ?? hostname()
  const namespace = optional(() => readlinkSync('/proc/self/ns/pid'))
  const machine = fingerprint(`${boot} ${namespace}`)
  return (identity = { started: processStatus('self')?.started ?? '', machine })
}

function optional(read: () => string): string | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

function locked(id: string, { pid, remote }: SessionHolder): HarnessError {
  const where = remote ? ` on another machine or container (if it has died, wait ${LEASE_MS / 1000} s)` : ''
  const message = `Session ${printable(id)} is open in process ${pid}${where}. Close it there, or work on a copy with --fork.`
  return new HarnessError(message, 'SESSION_LOCKED')
}
