import { readFile } from 'node:fs'

/** Reading the kernel's tables takes about 4 ms each, which is too much to pay for every command. */
const MAX_AGE_MS = 1000
/** From this age on they are read again in the background, so that a quick run of commands never waits. */
const REFRESH_AGE_MS = 700
const LISTENING = '0A'
/** The loopback and the unspecified address of each family, as the tables spell them. */
const REACHED_BY_LOOPBACK = /^(?:0+|(?:0{16}FFFF0000)?0100007F|0{24}01000000)$/

/** The TCP ports that answer on the host's loopback. It finds none on systems other than Linux. */
export class HostPorts {
  #latest: Promise<Set<number>> | undefined
  #readAt = -Infinity

  /** The result is the same object until the tables are read again. */
  list(): Promise<Set<number>> {
    const [earlier, ageMs] = [this.#latest, performance.now() - this.#readAt]
    if (earlier && ageMs <= REFRESH_AGE_MS) return earlier
    this.#readAt = performance.now()
    const reading = Promise.all(['tcp', 'tcp6'].map(listeningPorts)).then((ports) => new Set(ports.flat()))
    if (!earlier || ageMs > MAX_AGE_MS) return (this.#latest = reading)
    void reading.then(() => (this.#latest = reading))
    return earlier
  }
}

async function listeningPorts(table: string): Promise<number[]> {
  const text = await new Promise<string>((resolve) =>
    readFile(`/proc/net/${table}`, 'latin1', (_, read) => resolve(read ?? '')),
  )
  return [...text.matchAll(/^ *\d+: (\w+):(\w+) \w+:\w+ (\w+) /gm)].flatMap(([, address = '', port = '', state]) =>
    state === LISTENING && REACHED_BY_LOOPBACK.test(address) ? Number.parseInt(port, 16) : [],
  )
}
