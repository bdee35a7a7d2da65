import type {} from '@dsh-keel/dsh-agent'
import type { ContentBlock, ImageBlock } from '@dsh-keel/dsh-llm'
import type { SessionEventMap, SurfaceOp } from '@dsh-keel/dsh-session'
import { showableData } from './fields.ts'

/** An event of a log or of a snapshot, which may lack `seq`, `time` and any field of its data. */
export interface LogEvent {
  readonly type: string
  readonly seq?: number
  readonly time?: number
  readonly data?: unknown
  readonly surfaceOp?: SurfaceOp
}

export type EventData<Type extends keyof SessionEventMap> = Partial<SessionEventMap[Type]>

/** A {@link LogEvent} that narrows by its type. */
export type KnownEvent = {
  [Type in keyof SessionEventMap]: {
    type: Type
    seq: number
    time: number | undefined
    data: EventData<Type>
    /** Set if the event takes the place of part of the history. */
    replaces: Exclude<SurfaceOp, 'append'> | undefined
  }
}[keyof SessionEventMap]

/** `position` is the event's place in the log, which stands in for a missing `seq`. */
export function readEvent({ type, seq, time, data, surfaceOp }: LogEvent, position: number): KnownEvent {
  const replaces = typeof surfaceOp === 'object' ? surfaceOp : undefined
  return { type, seq: seq ?? position, time, data: showableData(type, data), replaces } as KnownEvent
}

/** The list, or an empty one where a snapshot has left it out or put a placeholder such as `{{tools}}`. */
export function listOf<Item>(list: readonly Item[] | undefined): readonly Item[] {
  return Array.isArray(list) ? list : []
}

/** What a person reads of some content: its text, and a mark for each image. */
export function displayText(content: readonly ContentBlock[] | undefined, separator = '\n'): string {
  return listOf(content)
    .flatMap((block) => (block.type === 'text' ? [block.text] : block.type === 'image' ? [imageMark(block)] : []))
    .join(separator)
}

function imageMark({ attachment }: ImageBlock): string {
  return typeof attachment?.name === 'string' ? `[image: ${attachment.name.replace(/\s/g, ' ')}]` : '[image]'
}

/** Text from {@link displayText} without its marks, for a front end that shows the images themselves. */
export function withoutImageMarks(text: string): string {
  return text.replace(/(?:(?:^|\n)\[image(?:: [^\n]*)?\])+$/, '')
}

/** A reference to a stored image. */
export type ShownImage = { attachmentId: string; mediaType?: string; name?: string; width?: number; height?: number }

/** The stored images of some content, or undefined if it has none. */
export function imagesIn(content: readonly ContentBlock[] | undefined): ShownImage[] | undefined {
  const images = listOf(content).flatMap((block) =>
    block.type === 'image' && typeof block.attachment?.attachmentId === 'string'
      ? (block.attachment as ShownImage)
      : [],
  )
  return images.length > 0 ? images : undefined
}

export function elapsedMs(from: number | undefined, to: number | undefined): number | undefined {
  return from === undefined || to === undefined ? undefined : Math.max(0, to - from)
}
