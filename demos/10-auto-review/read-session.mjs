// Prints the first step of this demo's latest session, with only the fields that tell the story.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'

const root = join(process.env.DSH_HOME || join(import.meta.dirname, '.dsh-home'), 'sessions')
const logs = (existsSync(root) ? readdirSync(root, { recursive: true }) : []).filter((path) => path.endsWith('.jsonl'))
const latest = logs.map((path) => join(root, path)).sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)[0]
if (!latest) {
  console.error(`No log was found under ${root}. Run the demo first.`)
  process.exit(1)
}

const KEPT = {
  session: 'version delegationDepth agentPreset',
  'sandbox/mode': 'mode',
  'turn/start': 'turn',
  'step/start': 'turn step',
  'user/message': 'content type text role',
  'assistant/message': 'turn step message role content type id name arguments source kind provider model',
  'tool/call': 'turn step callId name',
  'auto-review/verdict': 'risk decision reason',
  'tool/result': 'turn step message content type toolCallId isError error code',
  'step/end': 'turn step',
}

for (const line of readFileSync(latest, 'utf8').trim().split('\n')) {
  const event = JSON.parse(line)
  const { type, data = event } = event
  if (!KEPT[type] || (type === 'user/message' && data.source.kind !== 'user')) continue
  // The message's id differs from run to run, and the demo has already printed the result's text.
  delete data.message?.id
  delete data.message?.content[0].content
  console.log(type, JSON.stringify(data, KEPT[type].split(' ')))
  if (type === 'step/end') break
}
