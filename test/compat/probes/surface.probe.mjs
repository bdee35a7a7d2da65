export const inject = []

const MODULES = `tools llm system-prompt agent session commands skill skill-filesystem home-paths fs sandbox
  sandbox-policy user-approval permission-presets timeout shell storage storage-json storage-domain
  llm/message llm/brand session/types`

export async function probe(_ctx, see) {
  for (const name of MODULES.split(/\s+/)) {
    await see(name, async () => Object.keys(await import(`@deepseek-ai/dsh-${name}`)).join(' '))
  }
}
