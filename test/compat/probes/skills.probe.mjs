import { mkdirSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import * as skill from '@deepseek-ai/dsh-skill'
import * as filesystem from '@deepseek-ai/dsh-skill-filesystem'
import { call, keys, startAgent } from './support.mjs'

export const inject = ['skills', 'tools', 'agents', 'llm']

function writeSkill(root, name, fields = '') {
  mkdirSync(`${root}/${name}`, { recursive: true })
  writeFileSync(`${root}/${name}/SKILL.md`, `---\nname: ${name}\ndescription: About ${name}\n${fields}---\n\nBody\n`)
  return resolve(root)
}

export async function probe(ctx, see) {
  const { skills } = ctx
  let changes = 0
  ctx.on('skills/change', () => changes++)
  skills.register({ name: 'direct', description: 'd', source: 'runtime', content: 'Body', metadata: { a: 1 } })
  await see('skills/change', changes)
  await see('registered', () => skills.get('direct'))

  const config = (providerName, dir) => ({
    providerName,
    includeDefaultRoots: false,
    customSkillDirs: [dir],
    watch: false,
  })
  const own = writeSkill('own', 'from-class', 'whenToUse: Now\nuser-invocable: no\nallowed-tools: Bash\n')
  let provider
  skills.registerProvider(
    (control) => (provider = new filesystem.FileSystemSkillProvider(ctx, control, config('own', own))),
  )
  await ctx.plugin(filesystem, config('nested', writeSkill('nested', 'from-plugin')))
  await see('from a folder', () => skills.get('from-class'))
  await see('candidates', async () =>
    (await provider.list({})).map(({ locator, rank, source }) => ({ locator, rank, source })),
  )

  const lookups = []
  const summary = {
    name: 'direct',
    description: 'Loses',
    invocation: { modelInvocable: true, userInvocable: true },
    source: 'bundled',
    provider: 'custom',
  }
  const candidates = [summary, { ...summary, name: 'custom' }].map((each) => ({
    ...each,
    rank: 600,
    locator: new URL('file:///x'),
  }))
  skills.registerProvider(() => ({
    name: 'custom',
    list: async (lookup) => (lookups.push(keys(lookup)), candidates),
    get: async ({ name, locator }) => ({ ...summary, name, content: locator.href }),
  }))
  await see('list', () => skills.list())
  await see('snapshot', async () => ({ ...(await skills.snapshot()), skills: (await skills.snapshot()).skills.length }))
  await see('from a provider', () => skills.get('custom'))
  await see('absent', () => skills.get('absent'))
  await see('helpers', () => [
    skill.BUNDLED_SKILL_RANK,
    skill.isModelInvocable(summary),
    skill.isUserInvocable(summary),
    skill.escapeText('<a&"b">'),
  ])
  await see('renderSkillContent', () =>
    skill.renderSkillContent({ ...summary, content: 'Body' }).match(/<[^>]+>|Body/g),
  )

  const { agent, model, turn } = await startAgent(ctx)
  await turn()
  await see('lookups', lookups)
  await see('catalog', model.requests[0].messages.find(({ source }) => source.kind === 'skill-catalog').source)
  await see('value of the tool', async () => (await call(ctx, 'skill', { name: 'from-class' }, agent)).value)
}
