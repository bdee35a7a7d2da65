import { HarnessError } from '@dsh-keel/dsh-common'

const PROTOCOLS = ['http/protobuf', 'http/json', 'grpc'] as const

export interface Settings {
  readonly url: string
  readonly protocol: (typeof PROTOCOLS)[number]
  /** Lists of `key=value` pairs. A later one wins. */
  readonly headers: readonly string[]
  readonly serviceName: string | undefined
  /** Whether spans hold prompts, replies, arguments, results and error messages. */
  readonly withContent: boolean
  /** The trace of whatever started this process, such as a CI job. */
  readonly parent: { traceparent?: string; tracestate?: string }
}

/**
 * Reads the standard variables. Returns undefined if they do not ask for traces.
 * @throws HarnessError `INVALID_CONFIG` for an endpoint or a protocol that cannot be used.
 */
export function readSettings(env: Readonly<Record<string, string | undefined>>): Settings | undefined {
  const read = (name: string): string | undefined => env[name]?.trim() || undefined
  const [own, shared] = [read('OTEL_EXPORTER_OTLP_TRACES_ENDPOINT'), read('OTEL_EXPORTER_OTLP_ENDPOINT')]
  const endpoint = own ?? shared
  const isOff = read('OTEL_SDK_DISABLED')?.toLowerCase() === 'true' || read('OTEL_TRACES_EXPORTER') === 'none'
  if (!endpoint || isOff) return undefined

  const asked = read('OTEL_EXPORTER_OTLP_TRACES_PROTOCOL') ?? read('OTEL_EXPORTER_OTLP_PROTOCOL') ?? PROTOCOLS[0]
  const protocol = PROTOCOLS.find((known) => known === asked)
  if (!protocol) {
    throw new HarnessError(`The OTLP protocol "${asked}" is not one of ${PROTOCOLS.join(', ')}.`, 'INVALID_CONFIG')
  }
  if (protocol !== 'grpc' && !(/^https?:\/\//i.test(endpoint) && URL.canParse(endpoint))) {
    const variable = `OTEL_EXPORTER_OTLP_${own ? 'TRACES_' : ''}ENDPOINT`
    throw new HarnessError(`${variable} needs a URL, such as http://127.0.0.1:4318.`, 'INVALID_CONFIG')
  }
  return {
    url: own || protocol === 'grpc' ? endpoint : `${endpoint.replace(/\/$/, '')}/v1/traces`,
    protocol,
    headers: [read('OTEL_EXPORTER_OTLP_HEADERS') ?? '', read('OTEL_EXPORTER_OTLP_TRACES_HEADERS') ?? ''],
    serviceName: read('OTEL_SERVICE_NAME'),
    withContent: /^(true|span_only|span_and_event)$/i.test(
      read('OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT') ?? '',
    ),
    parent: { traceparent: read('TRACEPARENT'), tracestate: read('TRACESTATE') },
  }
}
