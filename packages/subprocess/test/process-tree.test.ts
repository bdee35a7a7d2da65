import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { randomUUID, sleep } from '@dsh-keel/dsh-common'
import { expect, it, onTestFinished } from 'vitest'
import { killTree, MARK_VARIABLE } from '../src/process-tree.ts'
import { available } from '../../bash-sandbox/test/support.ts'

const IN_NAMESPACE = ['bwrap', '--dev-bind', '/', '/', '--unshare-ipc', '--die-with-parent']

function start(launcher: string[], script: string, mark = '') {
  const [program, ...args] = [...launcher, 'sh', '-c', `${script}; exec sleep 90`]
  const child = spawn(program!, args, { detached: true, env: { ...process.env, [MARK_VARIABLE]: mark } })
  onTestFinished(() => void child.kill('SIGKILL'))
  return { child, started: once(child.stdout, 'data'), exited: once(child, 'exit') }
}

// The kernel hands out the lowest free number, so the number of a namespace that has ended is soon a stranger's.
it.runIf(await available('bubblewrap'))('spares commands that start while another is being ended', async () => {
  const mark = randomUUID()
  const quick = start(IN_NAMESPACE, 'echo', mark)
  const stubborn = start([], 'trap "" TERM; echo', mark)
  await Promise.all([quick.started, stubborn.started])

  const killing = killTree({ mark, groups: [], isolated: true })
  await quick.exited
  const strangers = []
  for (let count = 0; count < 8; count++) {
    await sleep(50)
    strangers.push(start(IN_NAMESPACE, 'read line; exit 7'))
  }
  await killing

  expect(await stubborn.exited).toEqual([null, 'SIGKILL'])
  for (const { child } of strangers) child.stdin.on('error', () => {}).end()
  expect(await Promise.all(strangers.map(({ exited }) => exited))).toEqual(strangers.map(() => [7, null]))
})
