// One short task for each provider whose key is in the environment: a tool call, an answer, and a resumed turn.
// `LIVE_MODELS=provider/id,...` replaces the model of those providers, and a `*_BASE_URL` variable is passed on.
import { randomUUID } from 'node:crypto'
import { expect, it } from 'vitest'
import { scratch } from '../support/index.ts'

const MODELS: Record<string, string> = {
  DEEPSEEK_API_KEY: 'deepseek/deepseek-flash',
  ANTHROPIC_API_KEY: 'anthropic/claude-haiku-5-5',
  OPENAI_API_KEY: 'openai/gpt-6-luna',
  AZURE_OPENAI_API_KEY: 'azure/gpt-6-luna',
  GEMINI_API_KEY: 'gemini/gemini-flash-lite-latest',
  XAI_API_KEY: 'xai/grok-4.3',
  MISTRAL_API_KEY: 'mistral/mistral-small-latest',
  GROQ_API_KEY: 'groq/openai/gpt-oss-120b',
  MOONSHOT_API_KEY: 'kimi/kimi-k2.7-code',
  DASHSCOPE_API_KEY: 'qwen/qwen3.8-max',
  ZAI_API_KEY: 'zai/glm-5.3-flash',
  MINIMAX_API_KEY: 'minimax/MiniMax-M4',
  TOGETHER_API_KEY: 'together/zai-org/GLM-5.3-Flash',
  OPENROUTER_API_KEY: 'openrouter/anthropic/claude-haiku-5.5',
}

const chosen = (process.env.LIVE_MODELS ?? '').split(',').map((name) => name.trim())
const variables = Object.keys(MODELS).filter((variable) => process.env[variable])
if (variables.length === 0) throw new Error(`No key is set. Set any of: ${Object.keys(MODELS).join(', ')}.`)

for (const [variable, usual] of Object.entries(MODELS)) {
  const model = chosen.find((name) => name.split('/')[0] === usual.split('/')[0]) ?? usual
  it.runIf(variables.includes(variable))(model, async () => {
    const word = randomUUID().slice(0, 8)
    const files = scratch({ 'word.txt': `${word}\n` })
    const isPassedOn = (name: string) => name === variable || /_BASE_URL$|_PROXY$|^NODE_EXTRA_CA_CERTS$/i.test(name)
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => isPassedOn(name)))
    const flags = ['--profile', 'headless', '--model', model, '--permission', 'read-only', '--max-steps', '6']
    const answered = { code: 0, stdout: expect.stringContaining(word) }
    for (const args of [['Read word.txt and tell me the word in it.'], ['--continue', 'Say that word once more.']]) {
      const result = await files.dsh([...flags, ...args], { env })
      expect(result, result.stderr).toMatchObject(answered)
    }
  })
}
