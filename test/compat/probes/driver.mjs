// Mounts each probe as a plugin of its own, in turn, then exits and saves what they saw.
import { readdirSync, writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { plain } from './support.mjs'

export const inject = ['loader']

export function apply(ctx) {
  const seen = {}
  process.on('exit', () => writeFileSync(`${process.env.PROBE_ROOT}/seen.json`, JSON.stringify(seen)))
  ctx.effect(() => async () => {
    await sleep(50)
    seen['exit: slow disposal finishes'] = true
  })
  void runAll(ctx, seen).finally(() => ctx.get('appExit')(0))
}

async function runAll(ctx, seen) {
  await sleep(0)
  await ctx.loader.await()
  for (const file of readdirSync(import.meta.dirname).filter((name) => name.endsWith('.probe.mjs'))) {
    const name = file.split('.')[0]
    const see = async (topic, look) => {
      try {
        seen[`${name}: ${topic}`] = plain(await (typeof look === 'function' ? look() : look))
      } catch (error) {
        seen[`${name}: ${topic}`] = plain(`throws ${error.message}`)
      }
    }
    await see('finishes', async () => {
      const { inject, probe } = await import(`./${file}`)
      const own = await new Promise((resolve) => ctx.inject(inject, (ready) => void setTimeout(resolve, 0, [ready])))
      try {
        await probe(own[0], see)
      } finally {
        await own[0].fiber.dispose()
      }
      return true
    })
  }
}
