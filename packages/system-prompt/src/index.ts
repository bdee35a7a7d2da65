export { type PromptAssembly, type PromptPart, renderContexts, renderPart, renderPrompt } from './assembly.ts'
export * from './service.ts'
export { SystemPrompt as default } from './service.ts'
