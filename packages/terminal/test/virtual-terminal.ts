import xterm from '@xterm/headless'
import type { Device, DeviceListener } from '../src/tty/device.ts'

/** A terminal emulator in place of the device, so that tests see what a person would. */
export class VirtualTerminal implements Device {
  colour = true
  readonly writes: string[] = []
  listener: DeviceListener | undefined
  readonly #emulator: xterm.Terminal

  constructor(cols = 80, rows = 24) {
    this.#emulator = new xterm.Terminal({ cols, rows, scrollback: 100_000, allowProposedApi: true })
  }

  get columns(): number {
    return this.#emulator.cols
  }

  get rows(): number {
    return this.#emulator.rows
  }

  write(bytes: string): void {
    this.writes.push(bytes)
    this.#emulator.write(bytes)
  }

  open(listener: DeviceListener): void {
    this.listener = listener
  }

  close(): void {
    this.listener?.leaving()
    this.listener = undefined
  }

  suspend(): void {}

  /** Sends each string as one read. */
  type(...reads: string[]): void {
    for (const data of reads) this.listener?.input(data)
  }

  async resize(columns: number, rows: number): Promise<void> {
    await this.lines()
    this.#emulator.resize(columns, rows)
    this.listener?.redraw()
  }

  /** The scrollback and the screen, with rows that the terminal wrapped joined again. */
  async lines(): Promise<string[]> {
    await new Promise<void>((resolve) => this.#emulator.write('', resolve))
    const buffer = this.#emulator.buffer.active
    const lines: string[] = []
    for (let index = 0; index < buffer.length; index++) {
      const row = buffer.getLine(index)!
      lines.push((row.isWrapped ? lines.pop() : '') + row.translateToString(true))
    }
    const trimmed = lines.map((line) => line.trimEnd())
    return trimmed.slice(0, trimmed.findLastIndex(Boolean) + 1)
  }

  async text(): Promise<string> {
    return (await this.lines()).join('\n')
  }
}
