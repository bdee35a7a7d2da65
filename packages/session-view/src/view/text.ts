/**
 * Puts a sentence into the reader's language, and fills it in. Each function here that words something takes one as
 * its last parameter, and by default words it in English.
 */
export type Translate = (english: string, values?: Record<string, string | number | undefined>) => string

/** `{name}` stands for a value, and `{n|file|files}` for the first word if `n` is 1 and otherwise for the second. */
export const fillIn: Translate = (sentence, values = {}) =>
  sentence.replace(/\{(\w+)(?:\|([^|}]*)\|([^}]*))?\}/g, (_all, name: string, one?: string, many?: string) =>
    one === undefined ? String(values[name] ?? '') : values[name] === 1 ? one : many!,
  )
