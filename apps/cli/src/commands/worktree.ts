// `dsh --worktree [NAME]` moves this process into a git worktree, before any host is built.
import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { findFlag, flagNameOf, FRONT_END_FLAGS, HOST_FLAGS, type FlagTable } from '@dsh-keel/dsh-command-line'
import { printable, randomUUID, usageError } from '@dsh-keel/dsh-common'
import { runSync } from '@dsh-keel/dsh-subprocess/process'

/**
 * Goes to the worktree `.dsh/worktrees/NAME` of this repository, making it and its branch from HEAD if they are new.
 * Returns `argv` with its paths made absolute, so that they still mean what they meant where they were typed.
 * @param mayCreate False for a command such as `dsh diff`, which only looks at earlier work.
 */
export function enterWorktree(
  given: string,
  argv: readonly string[],
  say: (text: string) => void,
  mayCreate: boolean,
): string[] {
  if (!given && !mayCreate)
    throw usageError('--worktree needs the name of a worktree here. "git worktree list" shows them.')
  const name = given || `dsh-${randomUUID().slice(0, 6)}`
  const here = process.cwd()
  const subfolder = git('--worktree needs a git repository with a commit', 'rev-parse', '--show-prefix', 'HEAD').split(
    '\n',
  )[0]!
  if (name !== git(`"${name}" cannot be the name of a branch`, 'check-ref-format', '--branch', name).trim())
    throw usageError(printable(`--worktree needs a plain branch name, not "${name}".`))

  // The first one that git lists is the main one, also when this runs in another.
  const known = [
    ...git('The worktrees cannot be listed', 'worktree', 'list', '--porcelain').matchAll(/^worktree (.*)$/gm),
  ]
  const home = join(known[0]![1]!, '.dsh', 'worktrees')
  const path = join(home, name.replaceAll('/', '-'))
  const isNew = !existsSync(path)
  if (isNew && !mayCreate)
    throw usageError(printable(`There is no worktree "${name}". "git worktree list" shows them.`))
  if (isNew) {
    mkdirSync(home, { recursive: true })
    // Creating it exclusively never writes through a link that came with the repository.
    if (!existsSync(join(home, '.gitignore'))) writeFileSync(join(home, '.gitignore'), '*\n', { flag: 'wx' })
    const hasBranch = git('The branches cannot be listed', 'branch', '--list', name) !== ''
    git('The worktree cannot be made', 'worktree', 'add', '--quiet', ...(hasBranch ? [path, name] : ['-b', name, path]))
  } else if (!known.slice(1).some(([, each]) => each === realpathSync(path))) {
    throw usageError(printable(`${path} exists and is not a worktree of this repository. Choose another name.`))
  }

  const absolute = withAbsolutePaths(argv)
  process.chdir(existsSync(join(path, subfolder)) ? join(path, subfolder) : path)
  process.env.PWD = process.cwd()
  const shown = relative(here, path) || '.'
  say(
    isNew
      ? `Made the worktree ${shown} on the branch ${name}. Uncommitted changes stay where they are. "git worktree remove ${shown}" deletes it.`
      : `Working in the worktree ${shown}.`,
  )
  return absolute
}

/** Gives git's output, or fails with `problem` and git's own words. */
function git(problem: string, ...args: string[]): string {
  const { status, stdout, stderr, error } = runSync(['git', ...args], {})
  if (status === 0) return stdout
  throw usageError(printable(`${problem}: ${error ? `git cannot be run (${error.message})` : stderr.trim()}`))
}

function withAbsolutePaths(argv: readonly string[]): string[] {
  const flags: FlagTable = { ...HOST_FLAGS, ...FRONT_END_FLAGS }
  const takesPath = (name = ''): boolean => ['FILE', 'FOLDER'].includes(findFlag(flags, name)?.[1].value ?? '')
  const locate = (path: string): string => (path.startsWith('~') ? path : resolve(path))
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length
  return argv.map((arg, at) => {
    if (at >= end) return arg
    if (takesPath(argv[at - 1])) return locate(arg)
    const name = flagNameOf(arg)
    return name !== arg && takesPath(name) ? `${name}=${locate(arg.slice(name!.length + 1))}` : arg
  })
}
