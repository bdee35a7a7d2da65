import { chmodSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'
import { client } from './support.ts'

const ADDRESS = /http:\S+(?=\n)/

describe('dsh web', () => {
  it('gives the browser an address that works once, and not the token', async () => {
    const dir = scratch({ browser: '#!/bin/sh\nprintf %s "$1" > partial && mv partial opened\n' })
    chmodSync(join(dir.cwd, 'browser'), 0o755)
    const dsh = dir.start(['--profile', 'web', '--port=0'], { env: { BROWSER: join(dir.cwd, 'browser') } })
    const { raw, origin, token } = client((await dsh.waitFor(ADDRESS))[0])
    await expect.poll(() => existsSync(join(dir.cwd, 'opened')), { timeout: 30_000 }).toBe(true)

    const opened = dir.read('opened')
    expect(opened).not.toContain(token)
    const follow = async (path) => (await raw(path, { headers: {} })).headers.location
    const path = opened.slice(origin.length)
    expect([await follow('/open'), await follow(path), await follow(path)]).toEqual(['/', `/?token=${token}`, '/'])
  })

  it('says so when its port is taken', async () => {
    const dir = scratch()
    const { port } = new URL((await dir.start(['web', '--no-open', '--port', '0']).waitFor(ADDRESS))[0])
    const { code, stdout, stderr } = await dir.dsh(['web', '--no-open', '--port', port])
    expect([code, stdout, stderr]).toEqual([
      1,
      '',
      expect.stringContaining(`Port ${port} is in use. Choose another with --port N`),
    ])
  })

  it.each([
    [['--port', '70000'], '--port needs a number up to 65535'],
    [['--no-opn'], '"--no-open"'],
    [['fix it'], 'Type tasks in the page'],
    [['--port', '0', '--no-open', '--resume', 'none'], 'There is no session "none"'],
  ])('refuses %j', async (args, message) => {
    expect(await scratch().dsh(['web', ...args])).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(new RegExp(`^dsh: (?!.*web-app).*${message}.*\n$`)),
    })
  })
})
