import type { Skill } from './types.ts'

/** Keeps text from opening or closing a tag around it. */
export function escapeText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

/** A skill as the model reads it. */
export function renderSkillContent({
  name,
  content,
  resourceBase: base,
}: Pick<Skill, 'name' | 'content' | 'resourceBase'>): string {
  const place = !base
    ? undefined
    : base.kind === 'directory'
      ? base.path
      : base.kind === 'url'
        ? base.url
        : base.description
  const resources = place ? `Paths in this skill start from: ${place}` : 'This skill has no files of its own.'
  return [
    `<skill_content name="${name}">`,
    `<skill_resources>\n${resources}\n</skill_resources>`,
    `<skill_instructions>\n${content}\n</skill_instructions>`,
    '</skill_content>',
  ].join('\n')
}
