import { scanShell } from './shell.ts'
import { matchesSequence, matchesText } from './wildcard.ts'

const words = (list: string): ReadonlySet<string> => new Set(list.split(' '))

const KEYWORDS = words('! { if then elif else while until do')
/** Programs that run a command given in their arguments, at a position that depends on their options. */
const WRAPPERS = words(
  'builtin bunx busybox command coproc doas env exec find flock function ionice nice nohup npx parallel setsid stdbuf sudo time timeout watch xargs',
)
/** Programs that take shell text as an argument. */
const INTERPRETERS = words('bash dash eval fish ksh sh su trap watch zsh')
const ASSIGNMENT = /^[A-Za-z_]\w*\+?=/
const MAX_NESTING = 4

/** For `allow`: the command is the pattern itself, or one plain command whose words fit the pattern's. */
export function isCommand(pattern: string, command: string): boolean {
  if (!pattern.includes('*') && pattern.trim() === command.trim()) return true
  const [wanted, given] = [scanShell(pattern), scanShell(command.trim())]
  if (!wanted.isPlain || !given.isPlain) return false
  return matchesSequence(wanted.commands[0] ?? [], given.commands[0] ?? [], '*', fitsWord)
}

/** `src/*` is not meant to cover `src/../..`. */
function fitsWord(part: string, word: string): boolean {
  return part === word || (matchesText(part, word) && !(part.includes('/') && word.includes('..')))
}

/** For `ask` and `deny`: some command in the text starts with the pattern's words. In doubt it says yes. */
export function holdsCommand(pattern: string, command: string): boolean {
  if (matchesText(squeezed(pattern), squeezed(command))) return true
  const wanted = scanShell(pattern)
  if (!wanted.isPlain) return matchesText(`*${squeezed(pattern)}*`, squeezed(command))
  const parts = wanted.commands[0] ?? []
  // A stray quote in a here-document would hide the lines after it, so each line is also read alone.
  const texts = command.includes('\n') ? [command, ...command.split('\n')] : [command]
  return texts.some((text) => runs(parts, text, 0))
}

function runs(parts: readonly string[], text: string, depth: number): boolean {
  if (depth > MAX_NESTING) return true
  return scanShell(text).commands.some((all) => {
    const start = all.findIndex((word) => !KEYWORDS.has(word) && !ASSIGNMENT.test(word))
    if (start < 0) return false
    const command = all.slice(start)
    const isWrapped = WRAPPERS.has(programOf(command[0]!))
    if (startsWith(parts, command, isWrapped)) return true

    const shell = command.findIndex((word, index) => (index === 0 || isWrapped) && INTERPRETERS.has(programOf(word)))
    if (shell < 0) return false
    const rest = command.slice(shell + 1)
    return (command[shell] === 'eval' ? [rest.join(' ')] : rest).some((script) => runs(parts, script, depth + 1))
  })
}

/**
 * Whether the command has the pattern's words in order. Options may come between them, as in `git -C x push`,
 * and an option of the pattern may come anywhere later, as in `git push origin --force`.
 */
function startsWith(parts: readonly string[], command: readonly string[], anywhere: boolean): boolean {
  const wanted = parts.filter((part) => part !== '*')
  const afterStar = parts.flatMap((part, index) => (part === '*' ? [] : [parts[index - 1] === '*']))
  // How many words of the pattern may have been seen so far.
  let seen = new Set([0])
  for (const [index, word] of command.entries()) {
    if (seen.has(wanted.length)) break
    const isOptional = word.startsWith('-') || command[index - 1]?.startsWith('-')
    const next = new Set<number>()
    for (const count of seen) {
      const part = wanted[count]!
      if (matchesText(part, word) || (count === 0 && matchesText(part, programOf(word)))) next.add(count + 1)
      if (afterStar[count] || (count === 0 ? anywhere : isOptional || part.startsWith('-'))) next.add(count)
    }
    seen = next
  }
  return seen.has(wanted.length)
}

function programOf(word: string): string {
  return word.slice(word.lastIndexOf('/') + 1)
}

/** Without the spaces that mean nothing to the shell. */
function squeezed(text: string): string {
  return text
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/ ?([;&|<>]) ?/g, '$1')
}
