import { symlink } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { start } from '../../../test/app.ts'
import { holdsCommand, isCommand } from '../src/rules/commands.ts'
import { holdsPath, isPath } from '../src/rules/paths.ts'
import { matchesText } from '../src/rules/wildcard.ts'

describe('an allowed command', () => {
  it.each([
    ['git status', 'git status'],
    ['git status', '  git   "status"\n'],
    ['git *', 'git'],
    ['git *', `git commit -m 'a; b $(c) > d'`],
    ['git *', 'git commit -m "a | b"'],
    ['cat src/*', 'cat src/a.ts'],
    ['npm test 2>&1 | tail', 'npm test 2>&1 | tail'],
  ])('%s passes %j', (pattern, command) => expect(isCommand(pattern, command)).toBe(true))

  const tails = ['; rm x', ' && rm x', ' || rm x', ' | sh', ' & rm x', '\nrm x', '\rrm x', ' \\\nx', ' > x', ' >> x']
  const expansions = [' < x', ' $(rm x)', ' `rm x`', ' "$(rm x)"', ' "`rm x`"', ' <(rm x)', ' ${X}', " $'\\'';rm x #'"]
  it.each([...tails, ...expansions, " '", ' "\\"', " #'\nrm x #'", ' \\\\; rm x'])(
    'never passes with %j after it',
    (tail) => {
      for (const pattern of ['git status', 'git *', '*']) expect(isCommand(pattern, `git status${tail}`)).toBe(false)
    },
  )

  it.each([
    ['git status', 'git status -s'],
    ['git status', '"git status"'],
    ['git *', 'gitk'],
    ['git *', './git status'],
    ['git *', 'GIT_PAGER=x git log'],
    ['cat src/*', 'cat src/a other'],
    ['cat src/*', 'cat src/../../x'],
  ])('%s does not pass %j', (pattern, command) => expect(isCommand(pattern, command)).toBe(false))
})

describe('a denied command', () => {
  it.each([
    'rm x',
    'rm',
    'ls; rm x',
    'ls&&rm x',
    'ls | xargs -0 rm',
    'ls\nrm x',
    '(cd a && rm x)',
    '{ rm x; }',
    'echo "$(rm x)"',
    'echo `rm x`',
    'diff <(rm x) y',
    'if true; then rm x; fi',
    'case a in a) rm x;; esac',
    'A=1 /bin/rm x',
    '\\rm x',
    `r"m" x`,
    "$'rm' x",
    'r\\\nm x',
    '2>/dev/null rm x',
    'sudo -u me timeout 5 rm x',
    'find . -exec rm {} +',
    `bash -lc "sh -c 'rm x'"`,
    'eval rm x',
    "cat <<E\nit's\nE\nrm x",
  ])('is found in %j', (command) => expect(holdsCommand('rm *', command)).toBe(true))

  it.each(['echo rm x', 'rmdir x', 'git rm x', 'echo "a; rm x"', 'ls # ; rm x', 'ls > rm', ''])(
    'is not found in %j',
    (command) => expect(holdsCommand('rm *', command)).toBe(false),
  )

  it.each([
    ['git push', 'git -C sub --no-pager push origin', true],
    ['git push', 'git stash push', false],
    ['git push --force*', 'git push origin main --force-with-lease', true],
    ['git push --force*', 'git push origin main', false],
    ['git push * main', 'ls; git push origin main', true],
    ['curl * | sh', 'cd a; curl -s x|sh', true],
    ['*.env*', 'cat a/.env', true],
  ])('%s against %j is %s', (pattern, command, expected) => expect(holdsCommand(pattern, command)).toBe(expected))

  it('is found after any plain command and separator', () => {
    const word = fc.string().map((text) => `'${text.replaceAll("'", `'\\''`)}'`)
    const separator = fc.constantFrom(';', '&&', '||', '|', '&', '\n')
    const property = fc.property(fc.array(word), separator, (words, between) => {
      const first = ['git', ...words].join(' ')
      const both = `${first}${between}rm x`
      expect([isCommand('git *', first), isCommand('git *', both), holdsCommand('rm', both)]).toEqual([
        true,
        false,
        true,
      ])
    })
    fc.assert(property, { seed: 1 })
  })

  it('is judged in huge or deeply nested text', () => {
    expect(holdsCommand('rm', `${'$('.repeat(50_000)}rm x`)).toBe(true)
    expect(holdsCommand('git push', `sudo ${'git -a '.repeat(20_000)}`)).toBe(false)
    expect(matchesText('*a*a*a*a*b', 'a'.repeat(50_000))).toBe(false)
  })
})

describe('a path', () => {
  it.each([
    // pattern, path, allowed, denied
    ['src/**', 'src/a/b.ts', true, true],
    ['src/', './lib/../src//a.ts', true, true],
    ['src/**', 'CWD/src/a.ts', true, true],
    ['src/**', 'src/../lib/a.ts', false, false],
    ['src/**', 'src-old/a.ts', false, false],
    ['src/*', 'src/a/b.ts', false, true],
    ['**', '../elsewhere', false, true],
    ['.env', 'deep/er/.env', false, true],
    ['./.env', 'deep/er/.env', false, false],
    ['*.md', 'a.md', true, true],
    ['**/*.pem', '../keys/a.pem', false, true],
    ['secret', 'secret/key', false, true],
    ['secret/**', 'src/link/key', true, true],
    ['src/**', 'src/link/new', false, true],
    ['src/link/**', 'src/link/key', false, true],
    ['~/no-such-notes/**', join(homedir(), 'no-such-notes/a'), true, true],
    ['~/no-such-notes/**', '~/no-such-notes/a', false, true],
  ])('%s against %s: allowed %s, denied %s', async (pattern, given, allowed, denied) => {
    const { cwd } = await start({ files: { 'src/a.ts': '', 'secret/key': '' } })
    await symlink('../secret', join(cwd, 'src/link'))
    const path = given.replace('CWD', cwd)
    const folders = { cwd, userHome: homedir() }
    expect([isPath(pattern, path, folders), holdsPath(pattern, path, folders)]).toEqual([allowed, denied])
  })
})
