import { createRequire } from 'node:module'
import * as homePaths from '@deepseek-ai/dsh-home-paths'
import { failure, keys } from './support.mjs'

export const inject = ['loader', 'timer', 'probeHost', 'probeClass', 'probeCommonJs']

export async function probe(ctx, see) {
  await see('config of a bundle row', ctx.probeHost.config)
  await see('own row', () => [ctx.probeHost.entry.options.id, ctx.probeHost.entry.options.name])
  await see('class plugin', { started: ctx.probeClass.started, config: ctx.probeClass.config })
  await see('CommonJS plugin', ctx.probeCommonJs)
  await see('baseUrl', ctx.baseUrl)
  await see('dshHomePath service', () => ctx.get('dshHomePath')('x'))

  const entry = [...ctx.loader.entries()].find(({ options }) => options.id === 'probe-class')
  await see('loader entry', { name: entry.options.name, disabled: entry.disabled, state: entry.fiber.state })
  await see('loader entry id', entry.id)
  await see('loader import', async () => keys(await ctx.loader.import('probe-bundle')))

  const require = createRequire(import.meta.url)
  for (const name of ['dsh', 'dsh-tools', 'dsh-home-paths', 'dsh-skill-filesystem']) {
    await see(`version of ${name}`, () =>
      /^0\.1\.0-rc\.\d+$/.test(require(`@deepseek-ai/${name}/package.json`).version),
    )
  }
  await see('name in a manifest', () => require('@deepseek-ai/dsh-tools/package.json').name)
  await see('import.meta.resolve', () => import.meta.resolve('@deepseek-ai/dsh-tools').startsWith('file:'))

  await see('logger', () => [ctx.logger, ctx.logger('x')].map((log) => typeof log.info + typeof log.debug))
  await see('timeout', () => new Promise((resolve) => ctx.timeout(() => resolve('fired'), 1)))
  await see('debounce', () => typeof ctx.debounce(() => {}, 1).dispose)
  await see('service that is not injected', () => failure(() => ctx.skills))
  await see('absent service', () => ctx.get('webServer'))
  await see('home paths', () => [
    homePaths.resolveDshHome(),
    homePaths.resolveDshHome('~/x'),
    homePaths.resolveDshHome(undefined, { DSH_HOME: ' ' }),
    homePaths.dshHomePath('a', 'b'),
    homePaths.dshHomeDisplay(homePaths.resolveDshHome()),
  ])
}
