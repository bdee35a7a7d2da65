import type { Context } from '@deepseek-ai/cordis'
import { settlesWithin } from '@dsh-keel/dsh-common'
import type { Tracer } from '@opentelemetry/api'
import { parseKeyPairsIntoRecord } from '@opentelemetry/core'
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources'
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from '@opentelemetry/sdk-trace-base'
import type { Settings } from './settings.ts'

/** How long an exit waits for the last spans. */
const FLUSH_TIMEOUT_MS = 2000

/** Returns a tracer whose spans are sent in batches. Nothing is registered globally, so hosts do not affect each other. */
export async function startExport(ctx: Context, settings: Settings): Promise<Tracer> {
  const { logger } = ctx
  let hasWarned = false
  const warn = (cause: string): void => {
    // The path, the query and the user name may hold a key.
    const place = URL.canParse(settings.url) ? new URL(settings.url).host || settings.url : settings.url
    if (!hasWarned) logger.warn('Traces could not be sent to %s: %s. The run is not affected.', place, cause)
    hasWarned = true
  }

  const exporter = await exporterFor(settings)
  const reporting: SpanExporter = {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        if (result.error) warn(result.error.message || 'no connection')
        done(result)
      }),
    shutdown: () => exporter.shutdown(),
  }
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'dsh' }))
      .merge(detectResources({ detectors: [envDetector] }))
      .merge(settings.serviceName ? resourceFromAttributes({ 'service.name': settings.serviceName }) : null),
    spanProcessors: [new BatchSpanProcessor(reporting)],
  })
  ctx.effect(
    () => async () => {
      // A failure has been reported by the exporter above.
      const flushed = provider.shutdown().catch(() => {})
      if (!(await settlesWithin(flushed, FLUSH_TIMEOUT_MS))) warn('it did not answer in time')
    },
    'trace export',
  )
  return provider.getTracer('@dsh-keel/dsh-otel')
}

async function exporterFor({ protocol, url, headers: lists }: Settings): Promise<SpanExporter> {
  // This exporter reads its headers from the variables itself.
  if (protocol === 'grpc')
    return new (await import('@opentelemetry/exporter-trace-otlp-grpc')).OTLPTraceExporter({ url })
  const { OTLPTraceExporter } = await (protocol === 'http/json'
    ? import('@opentelemetry/exporter-trace-otlp-http')
    : import('@opentelemetry/exporter-trace-otlp-proto'))
  return new OTLPTraceExporter({ url, headers: Object.assign({}, ...lists.map(parseKeyPairsIntoRecord)) })
}
