import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { expect, it } from 'vitest'
import { dshHomeDisplay, expandHomePath, resolveDshHome } from '../src/home-paths.ts'

it('takes the argument, then a non-blank variable, then the default', () => {
  expect(resolveDshHome('given', { DSH_HOME: '/env' })).toBe(resolve('given'))
  expect(resolveDshHome(undefined, { DSH_HOME: '~/env' })).toBe(join(homedir(), 'env'))
  expect(resolveDshHome(undefined, { DSH_HOME: '  ' })).toBe(join(homedir(), '.dsh'))
})

it("expands only the user's own tilde", () => {
  expect(['~', '~other/x', 'a/~'].map(expandHomePath)).toEqual([homedir(), '~other/x', 'a/~'])
})

it('names a home without its path', () => {
  expect([join(homedir(), '.dsh'), '/elsewhere'].map(dshHomeDisplay)).toEqual(['~/.dsh', '$DSH_HOME'])
})
