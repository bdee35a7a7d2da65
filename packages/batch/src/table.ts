// Turns the text of a JSONL or CSV file into rows. What the fields mean is the business of tasks.ts.
import { errorMessage, isRecord, usageError } from '@dsh-keel/dsh-common'

export type Row = { readonly line: number } & ({ fields: [name: string, value: unknown][] } | { problem: string })

/** The cell `task` in a header, which a separator follows or precedes. */
const TASK_CELL = /(?:^|([,;\t|])) *["']?task["']? *(?:([,;\t|])|$)/i
const ID_CELL = /(?:^|[,;\t|]) *["']?id["']? *(?:[,;\t|]|$)/i
/** How far down a header is looked for, below a title or a note. */
const MAX_HEADER_LINE = 20

export async function rowsOf(given: string, file: string): Promise<Row[]> {
  const text = given.replace(/\r\n?/g, '\n')
  if (/^\s*\[/.test(text))
    throw usageError(`${file} holds a JSON list. Put one object on each line, with no list around them.`)
  return /\.(?:jsonl?|ndjson)$/i.test(file) || /^\s*\{/.test(text) ? jsonRows(text) : csvRows(text, file)
}

function jsonRows(text: string): Row[] {
  return text.split('\n').flatMap((source, at): Row[] => {
    const line = at + 1
    if (!source.trim()) return []
    try {
      // Trimming also drops the byte order mark that joining two files leaves in the middle.
      const value: unknown = JSON.parse(source.trim())
      return [
        isRecord(value) ? { line, fields: Object.entries(value) } : { line, problem: 'This is not a JSON object.' },
      ]
    } catch (error) {
      return [{ line, problem: `This is not one whole JSON object (${errorMessage(error)}).` }]
    }
  })
}

async function csvRows(text: string, file: string): Promise<Row[]> {
  const top = text.split('\n', MAX_HEADER_LINE)
  const headerAt = top.findIndex((line) => TASK_CELL.test(line) && ID_CELL.test(line))
  if (headerAt < 0) throw usageError(`${file} needs a header row that names the columns "id" and "task".`)
  const [, before, after] = TASK_CELL.exec(top[headerAt]!)!
  const { parse } = await import('csv-parse/sync')
  const rows: Row[] = []
  let header: string[] | undefined
  let nextLine = headerAt + 1

  function add(cells: string[], { lines }: { lines: number }): undefined {
    const line = nextLine
    nextLine = headerAt + lines + 1
    if (!header) return void (header = cells)
    const names = header
    const stray = cells.find((cell, at) => cell && !names[at])
    if (stray)
      rows.push({
        line,
        problem: `"${stray}" is under no column. Put quotes around a cell that holds "${before ?? after}".`,
      })
    // Sheets that were joined repeat their header.
    else if (cells.some(Boolean) && cells.join() !== names.join()) {
      rows.push({ line, fields: names.flatMap((name, at) => (name ? [[name, cells[at]]] : [])) })
    }
  }

  try {
    const table = text.slice(top.slice(0, headerAt).reduce((length, line) => length + line.length + 1, 0))
    parse(table, {
      delimiter: before ?? after,
      trim: true,
      relax_column_count: true,
      relax_quotes: true,
      on_record: add,
    })
  } catch {
    rows.push({
      line: nextLine,
      problem: 'A quote is not closed where its cell ends. Inside a quoted cell, write a quote twice.',
    })
  }
  return rows
}
