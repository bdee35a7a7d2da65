import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { median, table, time, type Bench } from './measure.ts'

const STEPS = 1500
const CHECKPOINTS = [50, 500, STEPS]
/** Each figure is the median of this many steps before its checkpoint. */
const WINDOW_STEPS = 40

function replyTo(step: number): string {
  const call = {
    index: 0,
    id: `call-${step}`,
    type: 'function',
    function: { name: 'echo', arguments: JSON.stringify({ text: `${step}`.padEnd(1000, 'k') }) },
  }
  const choice =
    step > STEPS
      ? { delta: { content: 'done' }, finish_reason: 'stop' }
      : { delta: { tool_calls: [call] }, finish_reason: 'tool_calls' }
  return `data: ${JSON.stringify({ choices: [choice], usage: { prompt_tokens: 1, completion_tokens: 1 } })}\n\ndata: [DONE]\n\n`
}

/** Times steps through the real DeepSeek adapter, at a loopback server that reads each request and parses nothing. */
export async function adapter(bench: Bench): Promise<void> {
  const keel = await bench.subject()
  const requests: { at: number; bytes: number }[] = []
  const server = createServer((request, response) => {
    let bytes = 0
    request.on('data', (chunk: Buffer) => (bytes += chunk.length))
    request.on('end', () => {
      const step = requests.push({ at: performance.now(), bytes })
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(replyTo(step))
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  try {
    const env = {
      DEEPSEEK_API_KEY: 'not-a-key',
      DEEPSEEK_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    }
    await keel.work('Call echo.', ['--model', 'deepseek/deepseek-flash'], env)
  } finally {
    server.close().closeAllConnections()
  }

  const row = table('A step through the DeepSeek adapter', 'Step', 'Request', 'Time of a step')
  for (const step of CHECKPOINTS) {
    const gaps = Array.from(
      { length: WINDOW_STEPS },
      (_, back) => requests[step - back]!.at - requests[step - back - 1]!.at,
    )
    row(`${step}`, `${(requests[step]!.bytes / 1e6).toFixed(2)} MB`, time(median(gaps)))
  }
}
