// From log events to what people are shown. Nothing here needs Node, so it also runs in a browser.
export { cacheHitRate, type CostOf, promptTokens, type Spend, type SpendPart, type TotalSpend } from './spend.ts'
export { type CallCard, type CardDiff, cardOf, parseArguments, type Presenter } from './view/cards.ts'
export * from './view/diff.ts'
export * from './view/ending.ts'
export { fieldsOf } from './view/fields.ts'
export * from './view/format.ts'
export { displayText, imagesIn, withoutImageMarks, type LogEvent, type ShownImage } from './view/log.ts'
export * from './view/markdown.ts'
export * from './view/session-view.ts'
export * from './view/text.ts'
export type {
  Approval,
  AssistantEntry,
  CacheBreak,
  CallEntry,
  CallNote,
  CommandEntry,
  CompactionEntry,
  Entry,
  NoticeEntry,
  RetryEntry,
  SessionStatus,
  StepView,
  TurnEndEntry,
  TurnView,
  UserEntry,
} from './view/types.ts'
