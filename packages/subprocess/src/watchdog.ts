import type { Socket } from 'node:net'
import { startChild, type ChildProcess } from './child.ts'
import { SYSTEM_PATH } from './executable.ts'
import { MARK_VARIABLE } from './process-tree.ts'

// Each line of input lists the live process groups, or adds a command's tag. The input ends when we do.
const SCRIPT = `
while read -r kind line; do if [ $kind = tag ]; then tags="$tags $line"; else groups=$line; fi; done
for group in $groups; do kill -KILL "-$group"; done
for round in 1 2 3; do
  for file in $(grep -lF -e "$1" /proc/[0-9]*/environ); do file=\${file%/*}; kill -KILL "\${file##*/}"; done
  grep -H '^Max file locks  *[0-9]' /proc/[0-9]*/limits | while read -r file _ _ _ tag _; do
    case "$tags " in *" $tag "*) file=\${file%/*}; kill -KILL "\${file##*/}";; esac
  done
done`

/** Kills the commands that no process namespace holds if this process dies without unloading, as under `kill -9`. */
export class Watchdog {
  readonly #mark: string
  #child: ChildProcess | undefined

  /** @param mark The start of every command's mark. */
  constructor(mark: string) {
    this.#mark = mark
  }

  watch(groups: readonly number[]): void {
    this.#tell(`groups ${groups.join(' ')}`)
  }

  addTag(tag: number): void {
    this.#tell(`tag ${tag}`)
  }

  /** Ends the watchdog without letting it act. */
  stop(): void {
    this.#child?.kill('SIGKILL')
    this.#child = undefined
  }

  #tell(line: string): void {
    this.#child ??= this.#start()
    this.#child.stdin?.write(`${line}\n`)
  }

  #start(): ChildProcess {
    const child = startChild(['/bin/sh', '-c', SCRIPT, 'dsh-watchdog', `${MARK_VARIABLE}=${this.#mark}`], {
      cwd: '/',
      env: { PATH: SYSTEM_PATH },
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    })
    const forget = (): void => void (this.#child === child && (this.#child = undefined))
    child.on('error', forget).on('exit', forget).unref()
    ;(child.stdin as Socket | null)?.on('error', forget).unref()
    return child
  }
}
