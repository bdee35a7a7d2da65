export { extendsRequest, signThinking, type Protocol, type WireRequest } from './strict-server/request.ts'
export { replyEvents, type ModelReply } from './strict-server/replies.ts'
export { checkRequest, type CheckOptions, type Violation } from './strict-server/rules.ts'
export * from './strict-server/server.ts'
