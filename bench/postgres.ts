import { inTurn, table, time, type Bench } from './measure.ts'

const STEPS = 500

/** A step's time is that of a long run less that of a short one. Both stores sync twice a step, on the same disk. */
export async function postgres(bench: Bench): Promise<void> {
  const { startPostgres } = await import('../packages/session-persistence-postgres/src/server.ts')
  const server = await startPostgres().catch((error) => {
    if (error.code !== 'POSTGRES_MISSING') throw error
    console.log(`\nA step on PostgreSQL was not measured. ${error.message}`)
  })
  if (!server) return
  try {
    const keel = await bench.subject()
    const env = { DSH_DATABASE_URL: server.url }
    await keel.work('steps 1', [], env)
    const row = table(
      'A step on each store',
      'Step',
      'JSONL',
      'PostgreSQL',
      'Ratio',
      'Start-up on JSONL',
      'On PostgreSQL',
    )
    for (const [name, task] of Object.entries({ 'A tool that does nothing': 'steps', 'A command': 'bash' })) {
      const [fileShort, fileLong, serverShort, serverLong] = await inTurn(bench.runs(5), [
        () => keel.work(`${task} 1`),
        () => keel.work(`${task} ${STEPS + 1}`),
        () => keel.work(`${task} 1`, [], env),
        () => keel.work(`${task} ${STEPS + 1}`, [], env),
      ])
      const [onFiles, onServer] = [(fileLong.ms - fileShort.ms) / STEPS, (serverLong.ms - serverShort.ms) / STEPS]
      row(
        name,
        time(onFiles),
        time(onServer),
        (onServer / onFiles).toFixed(2),
        time(fileShort.ms),
        time(serverShort.ms),
      )
    }
  } finally {
    await server.stop()
  }
}
