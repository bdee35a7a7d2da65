import { inTurn, table, time, timeAndMemory, type Bench } from './measure.ts'
import type { Sample, Subject } from './subject.ts'

const RUNS_BY_TASK = { 'steps 1': 15, 'chunks 100000': 5, 'bash 100': 5, 'steps 2000': 3 }

const fresh = (subject: Subject, task: string) => (): Promise<Sample> => (subject.clear('sessions'), subject.work(task))

export async function workloads(bench: Bench): Promise<void> {
  const keel = await bench.subject()
  const upstream = bench.upstream && (await bench.subject({ upstream: bench.upstream }))
  const row = table(
    'Workloads',
    'Work',
    'Keel',
    ...(upstream ? ['Upstream', 'Times faster', 'Share of the memory'] : []),
  )
  for (const [task, runs] of Object.entries(RUNS_BY_TASK)) {
    const [ours, theirs] = await inTurn(bench.runs(runs), [
      fresh(keel, task),
      ...(upstream ? [fresh(upstream, task)] : []),
    ])
    const ratios = theirs
      ? [timeAndMemory(theirs), (theirs.ms / ours.ms).toFixed(1), (ours.peakMb / theirs.peakMb).toFixed(2)]
      : []
    row(`\`${task}\``, timeAndMemory(ours), ...ratios)
  }
}

export async function scale(bench: Bench): Promise<void> {
  const keel = await bench.subject()
  const row = table('Scale', 'Work', 'Keel', 'Against `steps 2000`')
  const [short, long, fleet] = await inTurn(bench.runs(3), [
    fresh(keel, 'steps 2000'),
    fresh(keel, 'steps 20000'),
    fresh(keel, 'agents 200'),
  ])
  row('`steps 2000`', timeAndMemory(short))
  row('`steps 20000`', timeAndMemory(long), `${(long.ms / short.ms).toFixed(1)} times`)
  row('200 agents at once, 10 calls each', timeAndMemory(fleet), `${(fleet.ms / short.ms).toFixed(1)} times`)
}

export async function startup(bench: Bench): Promise<void> {
  const row = table(
    'Start-up (`steps 1`)',
    'Node',
    'Bare Node',
    'JavaScript plugin',
    'TypeScript plugin',
    'New home',
    'First run',
    "The chat's first prompt",
  )
  for (const choice of [{}, ...(bench.otherNode ? [{ node: bench.otherNode }] : [])]) {
    const [js, ts, cold] = [
      await bench.subject(choice),
      await bench.subject({ ...choice, typescript: true }),
      await bench.subject(choice),
    ]
    const [bare, plain, typed, newHome, first, chat] = await inTurn(bench.runs(15), [
      () => js.node(['-e', '']),
      fresh(js, 'steps 1'),
      fresh(ts, 'steps 1'),
      () => (cold.clear('.'), cold.work('steps 1')),
      () => (cold.clear('.'), cold.clearCodeCache(), cold.work('steps 1')),
      // The first of the two fills the code cache, which the measurement before this one has just emptied.
      () => js.firstPrompt().then(() => js.firstPrompt()),
    ])
    const version = (await js.node(['--version'])).stdout.trim()
    row(
      version,
      time(bare.ms),
      time(plain.ms),
      `${time(typed.ms)} (${(typed.ms / plain.ms).toFixed(2)} times)`,
      time(newHome.ms),
      time(first.ms),
      time(chat.ms),
    )
  }
}
