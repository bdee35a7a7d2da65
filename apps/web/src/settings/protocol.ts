// What the server and the Settings screen say to each other. Types only, so that both can import it.

export interface Field {
  /**
   * `lines` is a list of texts. A `map` has an `entry` for each of its keys. A `locked` value holds a secret somewhere,
   * so it can be edited only in the file.
   */
  kind:
    | 'text'
    | 'paragraph'
    | 'number'
    | 'boolean'
    | 'choice'
    | 'lines'
    | 'json'
    | 'secret'
    | 'map'
    | 'entry'
    | 'locked'
  path: string[]
  /** One text, or one for each language. */
  description?: string | Record<string, string>
  /** The user saved it, so it is not a default. */
  isSaved: boolean
  value?: unknown
  options?: unknown[]
  min?: number
  max?: number
  /** The secret has a value. */
  isSet?: boolean
  /** The secret is typed as JSON, since it is more than one text. */
  isJson?: boolean
  fields?: Field[]
}

/** One namespace of settings. */
export interface Form {
  ns: string
  revision: number
  applies: 'live' | 'restart'
  /** It is the config of one of Keel's own rows. */
  isBuiltIn: boolean
  fields: Field[]
}

export interface Provider {
  id: string
  name: string
  /** The variable that it reads its key from, if it reads one. */
  variable?: string
  needsKey: boolean
  /** Where its key comes from, if it has one: `env`, `file`, `project-env` or `user-env`. */
  source?: string
}

export interface SettingsView {
  /** The file that the settings are kept in. */
  file?: string
  forms: Form[]
  providers: Provider[]
  /** As `provider/model`. */
  defaultModel?: string
  /** A flag chose the model of this run, so the saved one applies only to later runs. */
  isModelPinned: boolean
}
