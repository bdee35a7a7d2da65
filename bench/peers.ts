import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { getEncoding } from 'js-tiktoken'
import { CommandModel } from './command-model.ts'
import { inTurn, table, time, type Bench } from './measure.ts'
import type { Subject } from './subject.ts'

const RUNS_BY_COMMANDS = [
  [0, 9],
  [100, 5],
  [1000, 1],
] as const

interface Harness {
  readonly name: string
  start(): Promise<{ ms: number }>
}

/** Times Keel, pi and Codex on the same shell commands, each with its defaults, in one git repository. */
export async function peers(bench: Bench): Promise<void> {
  const model = new CommandModel()
  const subject = await bench.subject()
  await subject.run('git', ['init', '-q'])
  const count = join(subject.cwd, 'count')

  async function measure({ name, start }: Harness, commands: number): Promise<{ ms: number }> {
    model.script(commands)
    writeFileSync(count, '')
    const { ms } = await start()
    if (readFileSync(count, 'utf8') !== 'x\n'.repeat(commands))
      throw new Error(`${name} did not run ${commands} commands.`)
    return { ms }
  }

  try {
    const harnesses = setUp(bench, subject, await model.listen())
    const tokens: string[] = []
    for (const harness of harnesses) {
      // This run also warms the harness's caches.
      await measure(harness, 1)
      tokens.push(`${countTokens(model.firstRequest)}`)
    }
    const row = table('Beside other harnesses', 'Work', ...harnesses.map(({ name }) => name))
    for (const [commands, runs] of RUNS_BY_COMMANDS) {
      const [ours, ...theirs] = await inTurn(
        bench.runs(runs),
        harnesses.map((harness) => () => measure(harness, commands)),
      )
      const others = theirs.map(({ ms }) => `${time(ms)} (${(ms / ours!.ms).toFixed(1)} times)`)
      row(commands ? `${commands} commands` : 'An answer with no call', time(ours!.ms), ...others)
    }
    row("Tokens before the user's first word", ...tokens)
  } finally {
    model.close()
  }
}

/** Points each harness at the model. */
function setUp({ peers: { pi, codex } }: Bench, subject: Subject, url: string): Harness[] {
  const save = (path: string, text: string): void => {
    mkdirSync(dirname(join(subject.root, path)), { recursive: true })
    writeFileSync(join(subject.root, path), text)
  }
  const harnesses: Harness[] = [
    { name: 'Keel', start: () => subject.dsh(['--profile', 'headless', '--base-url', url, '--model', 'm', 'go']) },
  ]
  if (pi) {
    const local = { baseUrl: url, api: 'openai-completions', apiKey: 'none', models: [{ id: 'm', contextWindow: 1e8 }] }
    save('.pi/agent/models.json', JSON.stringify({ providers: { local } }))
    const args = ['--offline', '--provider', 'local', '--model', 'm', '-p', 'go']
    harnesses.push({ name: 'pi', start: () => subject.run(pi, args) })
  }
  if (codex) {
    const provider = `[model_providers.local]\nname = "local"\nbase_url = "${url}"\nwire_api = "responses"\n`
    save('.codex/config.toml', `model = "m"\nmodel_provider = "local"\n${provider}`)
    harnesses.push({ name: 'Codex', start: () => subject.run(codex, ['exec', '--sandbox', 'workspace-write', 'go']) })
  }
  return harnesses
}

/** Counts the instructions, messages and tools of a request, as JSON, with OpenAI's `o200k_base` tokenizer. */
function countTokens(request: string): number {
  const { instructions, input, messages, tools } = JSON.parse(request)
  return getEncoding('o200k_base').encode(JSON.stringify({ instructions, input, messages, tools })).length
}
