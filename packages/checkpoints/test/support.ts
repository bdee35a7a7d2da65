import { execFileSync } from 'node:child_process'
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import { start, tool } from '../../../test/app.ts'
import { scratch } from '../../../test/support/index.ts'
import Checkpoints from '../src/index.ts'

/** An agent whose one tool is a plugin's, which does whatever the test gives it to do. */
export async function workspace(files = {}, { subfolder = '', ...config } = {}) {
  const dirs = scratch(files)
  const cwd = join(dirs.cwd, subfolder)
  const places = { cwd, home: dirs.dshHome, userHome: dirs.home, env: dirs.env }
  const steps = []
  const app = await start({
    cwd,
    model: async () => {
      await steps[0]?.whileThinking?.()
      return steps.length > 0 ? callTool('work', {}) : say('done')
    },
    plugins: [
      { name: 'host', apply: (ctx) => void ctx.provide('keelLaunch', { places }) },
      tool('work', async () => (await steps.shift().work?.(), 'ok')),
      [Checkpoints, config],
    ],
  })
  const sh = (command) => execFileSync('sh', ['-ec', command], { cwd, env: dirs.env, encoding: 'utf8', stdio: 'pipe' })
  /** Each step is a shell command, a function, or `{ whileThinking, work }`. */
  const turn = (...works) => {
    const stepOf = (work) => (typeof work === 'string' ? { work: () => sh(work) } : work.call ? { work } : work)
    steps.push(...works.map(stepOf))
    return app.run('go')
  }
  const history = () => app.ctx.keelCheckpoints.history(app.agent.session)
  const undo = async (number) => (await history()).undo(number)
  const redo = async () => (await history()).redo()
  return { ...dirs, cwd, app, sh, turn, history, undo, redo, tree: () => treeOf(cwd) }
}

/** Every file, link and folder, with its exact content and permissions. */
export function treeOf(root) {
  const describe = (file, stats = lstatSync(file)) =>
    stats.isSymbolicLink()
      ? `-> ${readlinkSync(file)}`
      : `${(stats.mode & 0o777).toString(8)} ${stats.isDirectory() ? 'folder' : readFileSync(file, 'latin1')}`
  const below = (dir) =>
    readdirSync(join(root, dir), { withFileTypes: true }).flatMap((entry) => {
      const path = join(dir, entry.name)
      return [[path, describe(join(root, path))], ...(entry.isDirectory() ? below(path) : [])]
    })
  return Object.fromEntries(below(''))
}

export const lines = (count) => Array.from({ length: count }, (_, at) => `line ${at}\n`).join('')

// The tests name the permissions of new files.
process.umask(0o022)
