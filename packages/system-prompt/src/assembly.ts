import { didYouMean, HarnessError } from '@dsh-keel/dsh-common'
import type { ToolSchema } from '@dsh-keel/dsh-llm'

/** A section or context with its text computed, but its variables not yet expanded. */
export interface PromptPart {
  name: string
  text: string
  /** False marks text that is data, in which `{{name}}` stays as it is. A list names the variables to expand even so. */
  interpolate?: boolean | readonly string[]
  /** Who registered it. */
  plugin?: string
}

export interface PromptAssembly {
  sections: PromptPart[]
  contexts: PromptPart[]
  tools: ToolSchema[]
  variables: Record<string, string | undefined>
}

export const VARIABLE_NAME: RegExp = /^[a-z][a-z0-9_]*$/
const REFERENCE = /\{\{([a-z][a-z0-9_]*)\}\}/g

/** The part's text with its variables expanded. Their values are not scanned again. */
export function renderPart(part: PromptPart, variables: PromptAssembly['variables']): string {
  const { interpolate = true } = part
  if (!interpolate) return part.text
  return part.text.replace(REFERENCE, (reference, name: string) => {
    if (interpolate !== true && !interpolate.includes(name)) return reference
    const known = Object.hasOwn(variables, name)
    const value = known ? variables[name] : undefined
    if (value !== undefined) return value
    const owner = part.plugin ? ` of plugin "${part.plugin}"` : ''
    const problem = known ? 'has no value' : 'is not defined'
    const fix = (!known && didYouMean(name, Object.keys(variables))) || ' For literal text, set interpolate: false.'
    const message = `Prompt part "${part.name}"${owner} uses {{${name}}}, which ${problem}.${fix}`
    throw new HarnessError(message, 'UNKNOWN_PROMPT_VARIABLE')
  })
}

/** A part's final text. */
export interface RenderedPart {
  name: string
  text: string
}

function render(parts: readonly PromptPart[], variables: PromptAssembly['variables']): RenderedPart[] {
  return parts.map((part) => ({ name: part.name, text: renderPart(part, variables) })).filter(({ text }) => text)
}

function join(parts: readonly RenderedPart[]): string {
  return parts
    .map(({ text }) => text)
    .join('\n\n')
    .toWellFormed()
}

/** The system prompt: the non-empty sections, with blank lines between them. */
export function renderPrompt(assembly: PromptAssembly): string {
  return join(render(assembly.sections, assembly.variables))
}

/** The contexts that are not empty. */
export function renderContextSections(assembly: PromptAssembly): RenderedPart[] {
  return render(assembly.contexts, assembly.variables)
}

/** The text of the contexts, which travels as a user message so that the system prompt stays cacheable. */
export function renderContexts(assembly: PromptAssembly): string {
  return join(renderContextSections(assembly))
}
