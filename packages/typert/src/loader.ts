// Registers the `./typert` export of each package that has a row.
import { readFile } from 'node:fs/promises'
import type { Context } from '@deepseek-ai/cordis'
import { errorMessage } from '@dsh-keel/dsh-common'
import type { Contribution } from './index.ts'

interface Loader {
  entries(): Iterable<{ disabled: boolean; options: { name: string } }>
  import(name: string): Promise<object>
}

export const name = 'typert-loader'
export const inject: string[] = ['typert', 'loader']

export function apply(ctx: Context): void {
  const loader = Reflect.get(ctx, 'loader') as Loader
  const register = async (owner: string): Promise<void> => {
    const manifest = await readFile(new URL(`node_modules/${owner}/package.json`, ctx.baseUrl), 'utf8').catch(
      () => '{}',
    )
    if (!JSON.parse(manifest).exports?.['./typert']) return
    const { TYPERT } = (await loader.import(`${owner}/typert`)) as { TYPERT: Contribution }
    if (!ctx.typert.getPackage(TYPERT.package, TYPERT.face)) ctx.typert.register(TYPERT)
  }
  const registerAll = async (): Promise<void> => {
    const rows = [...loader.entries()].filter(({ disabled }) => !disabled)
    for (const owner of new Set(rows.flatMap(({ options }) => /^(?:@[^/]+\/)?\w[^/:]*/.exec(options.name) ?? []))) {
      await register(owner).catch((error) =>
        ctx.logger.warn('%s', `The remote methods of ${owner} are not available: ${errorMessage(error)}`),
      )
    }
  }
  // Last, so that a plugin which registers its own export is not refused for it.
  void Promise.resolve(ctx.get('keelLaunch')?.ready()).then(registerAll)
}
