import Schema from '@deepseek-ai/schemastery'
import { providerFields, type ModelConfig, type ProviderConfig } from '@dsh-keel/dsh-llm-http'

export interface DeepSeekModel extends ModelConfig {
  imageDetail?: string
}

export interface Config extends ProviderConfig<DeepSeekModel> {
  /** `disabled` turns thinking off, whatever effort a request names. */
  thinking?: 'enabled' | 'disabled'
  reasoningEffort?: 'off' | 'low' | 'high' | 'max'
}

/** These tune DeepSeek Harness's uploads through the Files API. We send every image inline. */
const UPLOAD_KEYS = [
  'maxRequestFilesBytes',
  'maxInlineRequestImageBytes',
  'maxImagesPerRequest',
  'imageOffloadByteQuantum',
  'inlineImageOffloadByteQuantum',
  'imageOffloadCountQuantum',
  'filesApiTimeoutMs',
  'fileExpiresAfterSeconds',
  'fileRefreshMarginSeconds',
  'fileQuotaCleanupBatch',
]

export const Config: Schema<Config> = Schema.object({
  ...providerFields({ imageDetail: Schema.string() }),
  ...Object.fromEntries(UPLOAD_KEYS.map((key) => [key, Schema.number().hidden()])),
  thinking: Schema.union(['enabled', 'disabled']),
  reasoningEffort: Schema.union(['off', 'low', 'high', 'max']),
})

/** The keys that are set and have no effect. */
export function unusedKeys(config: Config): string[] {
  return UPLOAD_KEYS.filter((key) => key in config)
}
