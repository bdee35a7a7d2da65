// Runs one program in QuickJS, a JavaScript engine compiled to WebAssembly. The engine has no files, network, process
// or modules. It is given one function, which passes strings to this thread. The host's side is src/run/thread.ts.
const { parentPort, workerData } = require('node:worker_threads')
const { newQuickJSWASMModuleFromVariant, newVariant } = require('quickjs-emscripten-core')
const { transform } = require('sucrase')

const { program, names, limits } = workerData
const PAGES_PER_MB = 16
const INITIAL_MB = 16
const STACK_BYTES = 512 * 1024
/** The arguments of all calls together. They wait in the host's memory, and are logged. */
const MAX_ARGUMENT_CHARS = 32_000_000
const MAX_ERROR_CHARS = 4000
const OUT_OF_MEMORY = `It needs more than ${limits.maxMemoryMb} MB of memory.`

/**
 * Sets up the globals and starts the program. Its source text is evaluated inside the engine, so it can use nothing
 * of this file, and nothing that it sends is trusted. Returns the function that takes the answers to calls.
 */
function insideEngine(send, namesJson, main) {
  const { parse, stringify } = JSON
  const withCollections = (_key, value) => {
    if (value instanceof Map) return Object.fromEntries(value)
    if (value instanceof Error) return String(value)
    return value instanceof Set ? [...value] : typeof value === 'bigint' ? String(value) : value
  }
  const show = (value) =>
    typeof value === 'object' && !(value instanceof Error) ? stringify(value, withCollections) : String(value)
  const log = (...values) => void send('log', values.map(show).join(' '))
  globalThis.console = { log, info: log, warn: log, error: log, debug: log }

  const pending = new Map()
  for (const { global, functions, errorClass } of parse(namesJson)) {
    class CallError extends Error {}
    if (errorClass) {
      CallError.prototype.name = errorClass.name
      globalThis[errorClass.name] = CallError
    }
    const caller =
      (name) =>
      (argument = {}) =>
        new Promise((resolve, reject) => {
          // Made now, so that its stack has the line of the call.
          const error = new CallError()
          if (errorClass) error[errorClass.memberNameProperty] = name
          pending.set(send('call', stringify(argument), global, name), { resolve, reject, error })
        })
    const missing = (name) => () => {
      throw new TypeError(`${global}.${name} does not exist. There are: ${functions.join(', ')}.`)
    }
    globalThis[global] = new Proxy(Object.fromEntries(functions.map((name) => [name, caller(name)])), {
      get: (known, name) =>
        known[name] ?? (typeof name === 'symbol' || /^(?:then|toJSON)$/.test(name) ? undefined : missing(name)),
    })
  }

  main()
    .then((value) => send('returned', stringify(value, withCollections)))
    .catch((error) => send('threw', show(error), error?.stack))
  return (json) => {
    const { id, value, error } = parse(json)
    const call = pending.get(id)
    pending.delete(id)
    if (error) call.reject(Object.assign(call.error, error))
    else call.resolve(value)
  }
}

function finish(message) {
  parentPort.postMessage(message)
  // This ends only the thread, and does so even in the middle of the program.
  process.exit()
}

const fail = (kind, message) => finish({ type: 'failed', kind, message })

const used = { calls: 0, answers: 0, argumentChars: 0, outputChars: 0 }
let returned
let isMemoryFull = false

function failWith(text = '', stack = '') {
  // Without memory, the engine may not even manage to make its error.
  if (text.endsWith('out of memory') || (isMemoryFull && /^(?:null|)$/.test(text))) fail('memory-limit', OUT_OF_MEMORY)
  const line = /program:(\d+)/.exec(stack)?.[1]
  fail('exception', `${text.slice(0, MAX_ERROR_CHARS)}${line ? ` (line ${line})` : ''}`)
}

function countOutput(text = '') {
  if ((used.outputChars += text.length + 1) <= limits.maxOutputChars) return
  fail('output-limit', `It logged or returned more than ${limits.maxOutputChars} characters.`)
}

/** Handles what the program sends. For a call, it returns the call's id. */
function receive(type, text, ...details) {
  if (type === 'threw') return failWith(text, ...details)
  if (type === 'call') {
    const [global, name] = details
    if (++used.calls > limits.maxCalls) fail('call-limit', `It tried to make more than ${limits.maxCalls} calls.`)
    if ((used.argumentChars += text?.length ?? 0) > MAX_ARGUMENT_CHARS) {
      fail('call-limit', `The arguments of its calls have more than ${MAX_ARGUMENT_CHARS} characters.`)
    }
    parentPort.postMessage({ type, id: used.calls, global, name, json: text ?? 'null' })
    return used.calls
  }
  countOutput(text)
  if (type === 'log') parentPort.postMessage({ type, text: text ?? '' })
  else returned = { type: 'returned', json: text }
}

/** The program as a JavaScript function, with its lines where they were. */
function compile() {
  try {
    return transform(`(async () => {${program}\n})`, { transforms: ['typescript'], disableESTransforms: true }).code
  } catch (error) {
    // Its column would count the wrapper above.
    return fail('exception', `SyntaxError: ${error.message.replace(/\((\d+):\d+\)$/, '(line $1)')}`)
  }
}

async function newContext() {
  // The engine's own count of its memory is inexact in WebAssembly, so the limit is the size of the memory itself.
  const wasmMemory = new WebAssembly.Memory({
    initial: INITIAL_MB * PAGES_PER_MB,
    maximum: limits.maxMemoryMb * PAGES_PER_MB,
  })
  wasmMemory.grow = (pages) => {
    isMemoryFull = true
    const before = WebAssembly.Memory.prototype.grow.call(wasmMemory, pages)
    isMemoryFull = false
    return before
  }
  const variant = require('@jitl/quickjs-singlefile-cjs-release-sync').default
  const engine = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }))
  return engine.newRuntime({ maxStackSizeBytes: STACK_BYTES }).newContext()
}

async function start() {
  const vm = await newContext()
  parentPort.postMessage({ type: 'started' })
  const valueOf = (result) => {
    if (!result.error) return result.value
    const error = vm.dump(result.error)
    return failWith(error?.name ? `${error.name}: ${error.message}` : String(error), error?.stack)
  }
  // Strings cross as JSON, since the library ends a plain one at its first NUL.
  const send = vm.newFunction('send', (handle) => {
    const id = receive(...JSON.parse(vm.getString(handle)).map((part) => (typeof part === 'string' ? part : undefined)))
    return id === undefined ? undefined : vm.newNumber(id)
  })
  const setup = `((stringify) => (send, ...rest) => (${insideEngine})((...parts) => send(stringify(parts)), ...rest))(JSON.stringify)`

  /** Lets the program go as far as it can. Like one in Node, it is not over while a call is unanswered. */
  const advance = () => {
    valueOf(vm.runtime.executePendingJobs())
    if (used.answers < used.calls) parentPort.postMessage({ type: 'waiting', answered: used.answers })
    else if (returned) finish(returned)
    else if (isMemoryFull) fail('memory-limit', OUT_OF_MEMORY)
    else fail('exception', 'It waits for a promise that nothing will settle.')
  }
  const begin = valueOf(vm.evalCode(setup, 'setup'))
  const main = valueOf(vm.evalCode(compile(), 'program', { type: 'global', strict: true }))
  const deliver = valueOf(vm.callFunction(begin, vm.undefined, send, vm.newString(JSON.stringify(names)), main))
  parentPort.on('message', (json) => {
    used.answers++
    vm.newString(json).consume((text) => valueOf(vm.callFunction(deliver, vm.undefined, text)).dispose())
    advance()
  })
  advance()
}

process.on('uncaughtException', (error) =>
  isMemoryFull ? fail('memory-limit', OUT_OF_MEMORY) : failWith(String(error)),
)
void start()
