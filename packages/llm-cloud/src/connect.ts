// Sets up the AI SDK's client for a model. The libraries sign requests and find each cloud's usual credentials.
import type { LanguageModelV3 } from '@ai-sdk/provider'
import type { Context } from '@deepseek-ai/cordis'
import { placesOf } from '@dsh-keel/dsh-common'
import { findCredential } from '@dsh-keel/dsh-credentials'
import { LlmError } from '@dsh-keel/dsh-llm'
import type { Config } from './config.ts'

export const KEY_VARIABLES: Readonly<Record<string, string>> = {
  bedrock: 'AWS_BEARER_TOKEN_BEDROCK',
  vertex: 'GOOGLE_VERTEX_API_KEY',
}

export function connect(provider: string, id: string, config: Config, ctx: Context): Promise<LanguageModelV3> {
  return provider === 'bedrock' ? bedrock(id, config.bedrock, ctx) : vertex(id, config.vertex, ctx)
}

async function bedrock(id: string, config: Config['bedrock'] = {}, ctx: Context): Promise<LanguageModelV3> {
  const { env } = placesOf(ctx)
  const { region = env.AWS_REGION || env.AWS_DEFAULT_REGION, profile = env.AWS_PROFILE, baseURL } = config
  if (!region)
    throw new LlmError(
      "Bedrock needs a region. Set AWS_REGION, or bedrock.region in the llm-cloud row's config.",
      'INVALID_CONFIG',
    )
  const { createAmazonBedrock } = await import('@ai-sdk/amazon-bedrock')
  const apiKey = (await findCredential(ctx, KEY_VARIABLES.bedrock!))?.value
  if (apiKey) return createAmazonBedrock({ region, baseURL, apiKey })(id)

  const {
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: secretAccessKey,
    AWS_SESSION_TOKEN: sessionToken,
  } = env
  if (accessKeyId && secretAccessKey && !profile) {
    return createAmazonBedrock({ region, baseURL, accessKeyId, secretAccessKey, sessionToken })(id)
  }
  const { defaultProvider } = await import('@aws-sdk/credential-provider-node')
  return createAmazonBedrock({ region, baseURL, credentialProvider: defaultProvider({ profile }) })(id)
}

async function vertex(id: string, config: Config['vertex'] = {}, ctx: Context): Promise<LanguageModelV3> {
  const { env } = placesOf(ctx)
  const { project = env.GOOGLE_CLOUD_PROJECT, location = env.GOOGLE_CLOUD_LOCATION || 'global', baseURL } = config
  const isClaude = id.startsWith('claude')
  // An API key serves only Google's own models.
  const apiKey = isClaude ? undefined : (await findCredential(ctx, KEY_VARIABLES.vertex!))?.value
  if (!apiKey && !project) {
    const fix = `Set GOOGLE_CLOUD_PROJECT${isClaude ? '' : ', or run "dsh login vertex" with an API key'}.`
    throw new LlmError(`Vertex AI needs a project. ${fix}`, 'INVALID_CONFIG')
  }
  if (isClaude)
    return (await import('@ai-sdk/google-vertex/anthropic')).createVertexAnthropic({ project, location, baseURL })(id)
  return (await import('@ai-sdk/google-vertex')).createVertex({ project, location, baseURL, apiKey })(id)
}
