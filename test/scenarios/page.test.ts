import { describe, expect } from 'vitest'
import { CHROMIUM, openPage } from '../../apps/web/test/browser.ts'
import { runScenarios } from './scenarios.ts'
import { eventually } from './world.ts'

describe.skipIf(!CHROMIUM)('in Chromium', () => {
  runScenarios({
    async open({ files, env }, sessionId) {
      const server = files.start(['web', '--no-open', '--port', '0'], { env })
      const [url] = await server.waitFor(/http:\S+(?=\n)/)
      const { page, box, send, see, press } = await openPage(sessionId ? `${url}#/chat/${sessionId}` : url)
      if (sessionId) await page.getByRole('region', { name: 'Conversation' }).waitFor()
      return {
        async send(line, id) {
          // The page names each draft at random. After a lost reply it sends that name again, as is done here.
          const withId = (route) => route.continue({ postData: { ...route.request().postDataJSON(), rpcId: id } })
          const isSend = ({ pathname }) => /\/(?:sessions|messages)$/.test(pathname)
          if (id)
            await page.route(isSend, (route) =>
              route.request().method() === 'POST' ? withId(route) : route.continue(),
            )
          const reply = page.waitForResponse(
            (response) => response.request().method() === 'POST' && isSend(new URL(response.url())),
          )
          await send(line)
          const sent = await (await reply).json()
          await page.waitForURL((address) => address.hash.includes(sent.id))
          await page.getByRole('region', { name: 'Conversation' }).waitFor()
          await eventually(async () => expect(await box.inputValue()).toBe(''))
        },
        see,
        allow: () => press('Allow once'),
        async refuse(why) {
          await page.getByRole('textbox', { name: 'Reason for refusing' }).fill(why)
          await press('Refuse')
        },
        async pick(label) {
          await page.getByRole('radio', { name: label }).check()
          await press('Answer')
        },
        cancel: () => press('Cancel'),
        async takeBack() {
          await press('Take back')
          await page.getByText('Queued').waitFor({ state: 'detached' })
          return box.inputValue()
        },
        async close() {
          server.child.kill('SIGINT')
          await server.done
        },
      }
    },
  })
})
