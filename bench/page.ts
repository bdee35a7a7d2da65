import { basename, dirname } from 'node:path'
import type { Browser } from 'playwright-core'
import { launchChromium, requireChromium } from '../test/support/chromium.ts'
import { recordLog, stretchLog } from './logs.ts'
import { median, table, time, type Bench } from './measure.ts'

const STEPS = 10_000

/** Runs in the page: scrolls the conversation up a little at each frame, and gives the time between frames. */
const SCROLL = `(async () => {
  const list = document.querySelector('[aria-label="Conversation"]')
  const [from, gaps] = [list.scrollTop, []]
  let last = await new Promise(requestAnimationFrame)
  while (gaps.length < 300) {
    list.scrollTop -= 100
    const now = await new Promise(requestAnimationFrame)
    gaps.push(now - last)
    last = now
  }
  if (from - list.scrollTop < 15_000) throw new Error('The conversation did not scroll.')
  return gaps
})()`

interface Visit {
  openMs: number
  inspectMs: number
  frameGaps: number[]
}

export async function page(bench: Bench): Promise<void> {
  const program = requireChromium()
  if (!program) return
  const keel = await bench.subject()
  const path = await recordLog(keel, 'steps 2')
  stretchLog(path, STEPS)
  const id = basename(dirname(path))

  const browser = await launchChromium(program)
  const visits: Visit[] = []
  try {
    // A new server each time, so that it has to read the log.
    while (visits.length < bench.runs(5)) visits.push(await keel.serve((url) => visit(browser, url, id)))
  } finally {
    await browser.close()
  }

  const gaps = visits.flatMap(({ frameGaps }) => frameGaps).toSorted((a, b) => a - b)
  const row = table('The web page', 'Steps', 'Open the chat', 'Open the inspector', 'Frame', 'Slowest 1% of frames')
  row(
    `${STEPS}`,
    time(median(visits.map(({ openMs }) => openMs))),
    time(median(visits.map(({ inspectMs }) => inspectMs))),
    time(median(gaps)),
    time(gaps[Math.floor(gaps.length * 0.99)]!),
  )
}

async function visit(browser: Browser, url: string, sessionId: string): Promise<Visit> {
  const tab = await browser.newPage()
  await tab.goto(url)
  await tab.getByRole('textbox', { name: 'Message' }).waitFor()
  const openMs = await timed(async () => {
    await tab.goto(`${new URL(url).origin}/#/chat/${sessionId}`)
    await tab.getByRole('region', { name: 'Conversation' }).getByText('done', { exact: true }).waitFor()
  })
  const frameGaps = await tab.evaluate<number[]>(SCROLL)
  const inspectMs = await timed(async () => {
    await tab.keyboard.press('Alt+2')
    await tab.getByRole('tree').getByText(`Step ${STEPS}`).waitFor()
  })
  await tab.close()
  return { openMs, inspectMs, frameGaps }
}

async function timed(work: () => Promise<void>): Promise<number> {
  const startedAt = performance.now()
  await work()
  return performance.now() - startedAt
}
