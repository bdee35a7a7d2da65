import { inTurn, table, time, type Bench } from './measure.ts'
import type { Subject } from './subject.ts'

const SUBMODULES = 300
const LATER_COMMANDS = 200

const SET_UP = `git() { command git -c user.name=bench -c user.email=bench@localhost -c protocol.file.allow=always "$@"; }
  git init -q ../library; echo text > ../library/readme; git -C ../library add -A; git -C ../library commit -qm First
  git init -q
  for n in $(seq "$1"); do git submodule add -q "$PWD/../library" "libraries/$n"; done
  git commit -q --allow-empty -m First`

/** Each submodule has hooks and settings for the sandbox to protect. This shows what that costs a command. */
export async function submodules(bench: Bench): Promise<void> {
  const withSubmodules = async (count: number): Promise<Subject> => {
    const keel = await bench.subject()
    await keel.run('bash', ['-ec', SET_UP, 'bash', `${count}`])
    // This takes the first checkpoint, which saves every file.
    await keel.work('bash 1')
    return keel
  }
  const [none, many] = [await withSubmodules(0), await withSubmodules(SUBMODULES)]
  const [one, several] = ['bash 1', `bash ${1 + LATER_COMMANDS}`]
  const [noneOne, noneSeveral, manyOne, manySeveral] = await inTurn(bench.runs(5), [
    () => none.work(one),
    () => none.work(several),
    () => many.work(one),
    () => many.work(several),
  ])
  const row = table('Submodules', 'Submodules', 'A run with one command', 'Each later command')
  row('0', time(noneOne.ms), time((noneSeveral.ms - noneOne.ms) / LATER_COMMANDS))
  row(`${SUBMODULES}`, time(manyOne.ms), time((manySeveral.ms - manyOne.ms) / LATER_COMMANDS))
}
