// Prints the outline of this demo's latest session. A log is plain JSON lines, so Node alone can read it.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'

const root = join(process.env.DSH_HOME || join(import.meta.dirname, '.dsh-home'), 'sessions')
const [latest] = (existsSync(root) ? readdirSync(root, { recursive: true }) : [])
  .filter((path) => path.endsWith('session.v3.jsonl'))
  .map((path) => join(root, path))
  .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)
if (!latest) {
  console.error(`There is no session under ${root}. Run the demo first.`)
  process.exit(1)
}

const quote = ({ content }) => `「${content.map((block) => (block.type === 'text' ? block.text : '')).join('')}」`
const json = JSON.stringify
const outline = {
  'turn/start': json,
  'step/start': json,
  'user/message': (message) => message.source.kind === 'user' && quote(message),
  'assistant/message': ({ message }) => quote(message),
  'tool/call': (call) => `${call.name}(${call.arguments})`,
  'tool/result': ({ message, error }) => json(message.content) + (error ? ` error=${json(error)}` : ''),
  'step/end': json,
  'turn/end': ({ reason }) => json(reason),
}

for (const line of readFileSync(latest, 'utf8').trim().split('\n')) {
  const { seq, type, data } = JSON.parse(line)
  const detail = outline[type]?.(data)
  if (detail) console.log(`${String(seq).padStart(5)} ${type.padEnd(22)} ${detail}`)
}
