import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inTurn, table, time, type Bench } from './measure.ts'

const [FOLDERS, FILES_A_FOLDER] = [1000, 100]

/** What undo adds to a turn in a large repository. A turn that runs a command takes two checkpoints. */
export async function checkpoints(bench: Bench): Promise<void> {
  const keel = await bench.subject()
  for (let folder = 0; folder < FOLDERS; folder++) {
    mkdirSync(join(keel.cwd, `folder-${folder}`))
    for (let file = 0; file < FILES_A_FOLDER; file++) {
      writeFileSync(join(keel.cwd, `folder-${folder}`, `${file}.txt`), `${file}\n`)
    }
  }
  const git = (...args: string[]) =>
    keel.run('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@localhost', ...args])
  await git('init', '-q')
  await git('add', '-A')
  await git('commit', '-qm', 'Add the files')
  const off = join(keel.root, 'off.yml')
  writeFileSync(off, '- { id: checkpoints, disabled: true }\n')

  const first = await keel.work('bash 1')
  const [on, without, status] = await inTurn(bench.runs(5), [
    () => keel.work('bash 1'),
    () => keel.work('bash 1', ['--patch', off]),
    () => git('status', '--porcelain'),
  ])
  const row = table(
    'Checkpoints',
    'Files',
    'The first turn',
    'A later turn',
    'With undo off',
    'One checkpoint',
    '`git status`',
  )
  row(
    `${FOLDERS * FILES_A_FOLDER}`,
    time(first.ms),
    time(on.ms),
    time(without.ms),
    time((on.ms - without.ms) / 2),
    time(status.ms),
  )
}
