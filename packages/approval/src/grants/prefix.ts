import { scanShell } from '../rules/shell.ts'

const words = (list: string): ReadonlySet<string> => new Set(list.split(' '))

/** Programs that run or destroy whatever their arguments name, so that no prefix says what they will do. */
const OPEN_ENDED = words(
  'awk bash builtin busybox chmod chown command cp curl dash dd doas env eval exec find fish flock ksh ln mv nc nice nohup osascript parallel perl php rm rsync ruby scp sed setsid sh source ssh stdbuf su sudo tar tee time timeout watch wget xargs zsh .',
)
/** Programs whose name alone is too wide, while a subcommand or a script narrows it enough. */
const NEED_SUBCOMMAND = words(
  'apt apt-get aws az brew bun bunx cargo deno docker gcloud gh git go helm java kubectl node npm npx pip pip3 pnpm podman poetry python python3 systemctl terraform uv uvx yarn',
)
/** Subcommands that in turn name what to run. */
const RUNNERS = words('-m compose dlx exec run run-script tool x')
const SUBCOMMAND = /^[a-z][\w:-]*$/i

/** The first words of a command that say what it does, such as `npm test`. Undefined if there are none. */
export function prefixOf(command: string): string | undefined {
  const [program, second, third] = plainWords(command) ?? []
  if (program === undefined || !/^[\w./+-]+$/.test(program)) return undefined
  const name = program.slice(program.lastIndexOf('/') + 1).replace(/^(python3)\.\d+$/, '$1')
  if (OPEN_ENDED.has(name)) return undefined
  if (second !== undefined && RUNNERS.has(second)) {
    return third !== undefined && SUBCOMMAND.test(third) && !OPEN_ENDED.has(third) && !NEED_SUBCOMMAND.has(third)
      ? `${program} ${second} ${third}`
      : undefined
  }
  if (second !== undefined && SUBCOMMAND.test(second)) return `${program} ${second}`
  return NEED_SUBCOMMAND.has(name) ? undefined : program
}

/** Whether the text is one plain command that starts with the prefix. `npm test; rm x` is not. */
export function startsWithPrefix(command: string, prefix: string): boolean {
  const given = plainWords(command)
  return given !== undefined && prefix.split(' ').every((word, index) => given[index] === word)
}

function plainWords(command: string): string[] | undefined {
  const { isPlain, commands } = scanShell(command.trim())
  return isPlain ? commands[0] : undefined
}
