export {
  type PromptAssembly,
  type PromptPart,
  type RenderedPart,
  renderContexts,
  renderContexts as renderContextSnapshot,
  renderContextSections,
  renderPart,
  renderPrompt,
} from './assembly.ts'
export * from './service.ts'
export { SystemPrompt as default } from './service.ts'
