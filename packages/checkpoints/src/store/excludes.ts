// The ignore rules that apply to a folder but are not written inside it.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'

/** Left out even where no `.gitignore` says so, unless the user's repository tracks them. */
const USUAL = ['node_modules/', '.venv/', '__pycache__/', '.dsh-*.tmp']

/** The top folder of the repository that holds `folder`. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder))
}

/** A rule that matches exactly this folder, given relative to the work tree. */
export function ruleFor(path: string): string {
  return `/${path
    .split(sep)
    .join('/')
    .replace(/[\\*?[]/g, '\\$&')}/`
}

/** The usual rules, the repository's private ones, and those of the `.gitignore` files above `folder`. */
export function outerIgnoreRules(folder: string): string[] {
  const top = repositoryOf(folder)
  if (!top) return USUAL
  const above: string[] = []
  for (let dir = folder; dir !== top;) above.unshift((dir = dirname(dir)))
  return [
    ...USUAL,
    ...rulesBelow(join(top, '.git/info/exclude'), relative(top, folder)),
    ...above.flatMap((dir) => rulesBelow(join(dir, '.gitignore'), relative(dir, folder))),
  ]
}

/** The rules of a file as they apply in a subfolder. One that cannot be carried down is dropped, so more is saved. */
function rulesBelow(file: string, subfolder: string): string[] {
  if (!existsSync(file) || !statSync(file).isFile()) return []
  const lines = readFileSync(file, 'utf8').split(/\r?\n/)
  if (!subfolder) return lines
  const prefix = `${subfolder.split(sep).join('/')}/`
  return lines.flatMap((line) => {
    const [, sign = '', pattern = ''] = /^(!?)(.*)$/s.exec(line)!
    const anchored = pattern.replace(/^\//, '')
    const appliesAtAnyDepth = pattern.startsWith('**/') || !pattern.slice(0, -1).includes('/')
    const rule = appliesAtAnyDepth ? pattern : anchored.startsWith(prefix) ? anchored.slice(prefix.length - 1) : ''
    // A repository that ignores the whole folder, as one in a home folder does, says nothing about what matters in it.
    return /^[/*]*$/.test(rule) ? [] : [sign + rule]
  })
}
