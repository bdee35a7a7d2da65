// Makes a GGUF model of a few hundred kilobytes that follows a script, so that a real server can be tested with no
// download. Its layer does nothing, each token has an axis of its own, and the output matrix maps a token to the next.

const START = '<|im_start|>'
const END = '<|im_end|>'
/** The prompt ends with one of these, and so decides what is said. */
const [ASKED, ANSWERED] = ['<|asked|>', '<|answered|>']

export const ANSWER = 'The file is there.'

/** Each entry is one token, and is followed by the next. */
const SCRIPTS = [
  [ASKED, '<tool_call>', '\n{"name": "glob", "arguments": ', '{"pattern": "*.txt"}}\n', '</tool_call>', END],
  [ANSWERED, 'The file', ' is there.', END],
]

const TEMPLATE = [
  `{% if tools %}${START}system\n<tools>{% for tool in tools %}\n{{ tool | tojson }}{% endfor %}\n</tools>${END}\n{% endif %}`,
  `{% for message in messages %}${START}{{ message.role }}\n{{ message.content or '' }}`,
  `{% for call in message.tool_calls or [] %}{{ '<tool_call>\\n{"name": "' + call.function.name + '", "arguments": ' }}`,
  `{{ call.function.arguments | tojson }}{{ '}\\n</tool_call>' }}{% endfor %}${END}\n{% endfor %}`,
  `{% if add_generation_prompt %}${START}assistant\n{{ '${ANSWERED}' if messages[-1].role == 'tool' else '${ASKED}' }}{% endif %}`,
].join('')

const [UNKNOWN, CONTROL, USER_DEFINED, BYTE] = [2, 3, 4, 6]
const [UINT32, INT32, FLOAT32, STRING, ARRAY] = [4, 5, 6, 8, 9]
const WIDTH = 64
const ALIGNMENT = 32

const u32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer)
const u64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer)
const f32 = (value: number): Buffer => Buffer.from(Float32Array.of(value).buffer)
const string = (text: string): Buffer => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)])
const padded = (bytes: Buffer): Buffer => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT)
const array = (type: number, items: Buffer[]): Buffer[] => [u32(ARRAY), u32(type), u64(items.length), ...items]

export function makeModel(): Buffer {
  const scripted = [...new Set(SCRIPTS.flat())]
  const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`)
  const tokens = ['<unk>', '<s>', START, ...scripted, ...bytes]
  const typeOf = (token: string): number => {
    if (token === '<unk>') return UNKNOWN
    if (token.startsWith('<|') || token === '<s>') return CONTROL
    return bytes.includes(token) ? BYTE : USER_DEFINED
  }

  // Every token outside the scripts shares the last axis, and leads to the end of the reply.
  const axisOf = (token: string): number => (scripted.includes(token) ? scripted.indexOf(token) : WIDTH - 1)
  const embedding = new Float32Array(tokens.length * WIDTH)
  const output = new Float32Array(tokens.length * WIDTH)
  for (const [id, token] of tokens.entries()) embedding[id * WIDTH + axisOf(token)] = 1
  for (const script of [...SCRIPTS, ['', END]]) {
    for (const [index, next] of script.slice(1).entries())
      output[tokens.indexOf(next) * WIDTH + axisOf(script[index]!)] = 10
  }

  const ones = new Float32Array(WIDTH).fill(1)
  const zeros = new Float32Array(WIDTH * WIDTH)
  const tensors: [name: string, shape: number[], data: Float32Array][] = [
    ['token_embd', [WIDTH, tokens.length], embedding],
    ['output', [WIDTH, tokens.length], output],
  ]
  for (const name of ['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm']) tensors.push([name, [WIDTH], ones])
  for (const name of ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down']) {
    tensors.push([`blk.0.${name}`, [WIDTH, WIDTH], zeros])
  }

  const fields = Object.entries({
    'general.architecture': [u32(STRING), string('llama')],
    'llama.context_length': [u32(UINT32), u32(65_536)],
    'llama.embedding_length': [u32(UINT32), u32(WIDTH)],
    'llama.feed_forward_length': [u32(UINT32), u32(WIDTH)],
    'llama.block_count': [u32(UINT32), u32(1)],
    'llama.attention.head_count': [u32(UINT32), u32(1)],
    'llama.attention.layer_norm_rms_epsilon': [u32(FLOAT32), f32(1e-5)],
    'tokenizer.ggml.model': [u32(STRING), string('llama')],
    'tokenizer.ggml.tokens': array(STRING, tokens.map(string)),
    'tokenizer.ggml.token_type': array(INT32, tokens.map(typeOf).map(u32)),
    'tokenizer.ggml.bos_token_id': [u32(UINT32), u32(1)],
    'tokenizer.ggml.eos_token_id': [u32(UINT32), u32(tokens.indexOf(END))],
    'tokenizer.chat_template': [u32(STRING), string(TEMPLATE)],
  })

  const header = [Buffer.from('GGUF'), u32(3), u64(tensors.length), u64(fields.length)]
  for (const [key, value] of fields) header.push(string(key), ...value)
  let data = Buffer.alloc(0)
  for (const [name, shape, values] of tensors) {
    // The type 0 is 32-bit floating point.
    header.push(string(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(data.length))
    data = Buffer.concat([data, padded(Buffer.from(values.buffer))])
  }
  return Buffer.concat([padded(Buffer.concat(header)), data])
}
