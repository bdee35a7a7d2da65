import { startTimer } from '@dsh-keel/dsh-common'
import { BLANK, linesOf, type Line } from '../text/line.ts'
import type { Device } from './device.ts'
import { KeyDecoder, type Input } from './keys.ts'
import { Screen, type Frame } from './screen.ts'

/** At most about 30 frames a second, however fast text arrives. */
const FRAME_MS = 32

export interface DisplayClient {
  /** Called before each frame, and once more before the terminal is handed back. It may print. */
  render(): Frame
  handle(input: Input): void
  hangUp(): void
}

/** Gathers what is printed and what has changed into frames. */
export class Display {
  readonly #device: Device
  readonly #screen: Screen
  readonly #client: DisplayClient
  readonly #keys: KeyDecoder
  readonly #printed: Line[] = []
  #foreign = ''
  #group: string | undefined
  #lastFrameAt = -Infinity
  #cancelFrame: (() => void) | undefined
  #open = false
  /** Another program has the terminal. The display opens again afterwards, unless `close` is called meanwhile. */
  #isHandedOver = false

  constructor(device: Device, client: DisplayClient) {
    this.#device = device
    this.#screen = new Screen(device)
    this.#client = client
    this.#keys = new KeyDecoder((input) => {
      if (input.name === 'ctrl+z') device.suspend()
      else if (input.name === 'ctrl+l') this.#screen.clear()
      else client.handle(input)
      this.#schedule(0)
    })
  }

  get width(): number {
    return this.#device.columns
  }

  get height(): number {
    return this.#device.rows
  }

  open(): void {
    this.#open = true
    this.#device.open({
      input: (data) => this.#keys.feed(data),
      foreignOutput: (text) => {
        this.#foreign += text
        this.update()
      },
      redraw: () => this.#draw(),
      leaving: () => this.#draw({ rows: [] }),
      hangUp: () => this.#client.hangUp(),
    })
  }

  /** Writes what is left, erases the live rows and restores the terminal. */
  close(): void {
    this.#device.close()
    this.#open = this.#isHandedOver = false
    this.#cancelFrame?.()
    this.#cancelFrame = undefined
    this.#keys.dispose()
  }

  /** Hands the terminal to another program while `work` runs. What is printed meanwhile appears afterwards. */
  async handOver<T>(work: () => Promise<T>): Promise<T> {
    this.close()
    this.#isHandedOver = true
    try {
      return await work()
    } finally {
      if (this.#isHandedOver) this.open()
      this.update()
    }
  }

  /** Adds lines to the scrollback, after a blank line unless they go on with the same `group`. */
  print(lines: readonly Line[], group?: string): void {
    if (lines.length === 0) return
    if (!this.continues(group)) this.#printed.push(BLANK)
    for (const line of lines) this.#printed.push(line)
    this.#group = group
    this.update()
  }

  /** Whether the last lines printed belong to this group. */
  continues(group: string | undefined): boolean {
    return group !== undefined && group === this.#group
  }

  /** Asks for a frame. */
  update(): void {
    if (!this.#cancelFrame) this.#schedule(this.#lastFrameAt + FRAME_MS - performance.now())
  }

  #schedule(delayMs: number): void {
    this.#cancelFrame?.()
    if (this.#open) this.#cancelFrame = startTimer(Math.max(0, delayMs), () => this.#draw())
  }

  #draw(instead?: Frame): void {
    if (this.#foreign) this.print(linesOf(this.#foreign.replace(/\r?\n$/, ''), 'dim'), 'foreign')
    this.#foreign = ''
    const frame = this.#client.render()
    this.#cancelFrame?.()
    this.#cancelFrame = undefined
    this.#screen.draw(this.#printed.splice(0), instead ?? frame)
    this.#lastFrameAt = performance.now()
  }
}
