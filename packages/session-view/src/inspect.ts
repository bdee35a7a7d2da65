// Answers "what exactly did the model see?" and "why did this call end so?" from the log alone.
export * from './inspect/explain.ts'
export * from './inspect/request.ts'
export * from './inspect/request-diff.ts'
