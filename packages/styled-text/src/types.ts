/** The colours are those of a terminal's own palette, so that light and dark themes both work. */
export type TextStyle =
  | 'bold'
  | 'dim'
  | 'italic'
  | 'underline'
  | 'red'
  | 'green'
  | 'yellow'
  | 'blue'
  | 'magenta'
  | 'cyan'

export interface StyledSpan {
  text: string
  styles: readonly TextStyle[]
}

export type StyledLine = StyledSpan[]
