import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { median, table, time, type Bench } from './measure.ts'

/** A step adds two messages: a call and its result. */
const STEPS = 1000
const CHECKPOINTS = [100, STEPS]
/** Each figure is the median of this many steps before its checkpoint. */
const WINDOW_STEPS = 40

/** Prints the median time that a bare Node takes to post so many bytes and read the answer. */
const ONLY_SEND = `
  const [url, bytes] = process.argv.slice(1)
  const [body, times] = [Buffer.alloc(Number(bytes), 'k'), []]
  const send = (startedAt = performance.now()) =>
    require('http').request(url, { method: 'POST' }, (response) => response.resume().on('end', () => {
      if (times.push(performance.now() - startedAt) < 200) send()
      else console.log(times.sort((a, b) => a - b)[100])
    })).end(body)
  send()`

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
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
    await keel.work('Call echo.', ['--model', 'deepseek/deepseek-flash'], {
      DEEPSEEK_API_KEY: 'not-a-key',
      DEEPSEEK_BASE_URL: url,
    })

    const row = table('A step over HTTP', 'Messages', 'Request', 'A step', 'Only sending it')
    for (const step of CHECKPOINTS) {
      const { bytes } = requests[step]!
      const gaps = Array.from(
        { length: WINDOW_STEPS },
        (_, back) => requests[step - back]!.at - requests[step - back - 1]!.at,
      )
      const sendMs = Number((await keel.node(['-e', ONLY_SEND, url, `${bytes}`])).stdout)
      row(`${2 * step}`, `${(bytes / 1e6).toFixed(2)} MB`, time(median(gaps)), time(sendMs))
    }
  } finally {
    server.close().closeAllConnections()
  }
}
