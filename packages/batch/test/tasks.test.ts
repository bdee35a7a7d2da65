import { expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'
import { fileNameOf, readTasks } from '../src/tasks.ts'

function read(
  name: string,
  content: string | Uint8Array,
  warn = (_message: string) => {},
): ReturnType<typeof readTasks> {
  const { cwd, home } = scratch({ [name]: content })
  return readTasks(name, { cwd, userHome: home }, warn)
}

const QUOTED = '"Fix ""café"", then;\r\ntest"'

it.each([
  ['t.jsonl', '\ufeff{"id":"007","task":"Fix \\"café\\", then;\\ntest","max_cost":0.5,"check":null}\r\n\r\n'],
  ['t.csv', `\ufeffid,task,maxCost,check\r\n007,${QUOTED},0.50,\r\n,,,\r\n`],
  ['t.csv', `sep=;\r\nTasks for May;;\r\n\r\nID;Task;Max cost;Notes;\r\n007;${QUOTED};0,50;ask first;\r\n`],
  ['t.txt', Buffer.from(`\ufefftask\tid\tmax-cost\r\n${QUOTED}\t007\t$0.50\r\n`, 'utf16le')],
])('reads %s as it was saved (%#)', async (name, content) => {
  expect(await read(name, content)).toMatchObject([
    { id: '007', task: 'Fix "café", then;\ntest', limits: { maxCost: 0.5 }, check: undefined },
  ])
})

it('reads grouped thousands, and says which columns it leaves out', async () => {
  const warnings: string[] = []
  const tasks = await read(
    't.csv',
    'id;task;maxTokens;Owner;_own\na;x;20.000;me;1\nb;x;20,000\nc;x;2E+04',
    (text) => void warnings.push(text),
  )
  expect(tasks.map(({ limits }) => limits.maxTokens)).toEqual([20_000, 20_000, 20_000])
  expect(warnings).toEqual([expect.stringContaining('mean nothing to a task: Owner.')])
})

it('names every bad row by its line', async () => {
  const rows = [
    'id,task,cwd,ref,timeout',
    'a,"two\nlines"',
    'A,again',
    'b,',
    'c,x,missing',
    'd,x,,main',
    'e,x,,,soon',
    'f,one,two,three,four,five',
    'g,"open',
  ]
  const { message } = await read('t.csv', rows.join('\n')).then(
    () => new Error(),
    (error: Error) => error,
  )
  expect(message.split('\n').slice(1)).toEqual(
    [
      't.csv:4: The id "A" is already used on line 2.',
      't.csv:5: The row has no "task".',
      't.csv:6: There is no folder',
      't.csv:7: "ref" needs "repo".',
      't.csv:8: "timeout" needs a duration',
      't.csv:9: "five" is under no column.',
      't.csv:10: A quote is not closed',
    ].map((start) => expect.stringContaining(start)),
  )
  await expect(read('t.jsonl', '{"id":1,"task":"x","chek":"y"}\n{"id":2,\n')).rejects.toThrow(
    /:1: "chek".*"check".*\n.*:2: This is not one whole JSON/,
  )
})

it('gives every id a file name of its own, inside the folder', () => {
  const names = ['a/b', 'a_b', '../x', '..', '修复'].map(fileNameOf)
  expect(new Set(names).size).toBe(5)
  expect(names.filter((name) => /^\.|\//.test(name))).toEqual([])
})
