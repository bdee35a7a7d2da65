import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { readManifest, ROOT } from '../../scripts/lib/workspace.ts'
import {
  attempt,
  copyRepository,
  expectSearch,
  expectTerminal,
  expectToolLoop,
  expectWebPage,
  run,
  tempFolder,
} from './support.ts'

const temp = tempFolder()

it('installs a working dsh from a git URL with npm alone', async () => {
  const source = join(temp, 'source')
  await copyRepository(source)
  const install = (prefix: string) => ['npm', 'install', '-g', `git+file://${source}`, '--prefix', join(temp, prefix)]

  const refused = await attempt(temp, install('unused'))
  expect(refused.output).toContain('Add --install-links')
  expect(refused.code).not.toBe(0)

  await run(temp, [...install('global'), '--install-links'])
  rmSync(source, { recursive: true })

  const dsh = join(temp, 'global/bin/dsh')
  expect(await run(temp, [dsh, '--version'])).toContain(readManifest(join(ROOT, 'apps/cli')).version)
  await expectToolLoop(dsh)
  await expectSearch(dsh)
  await expectTerminal(dsh)
  await expectWebPage(dsh)
})
