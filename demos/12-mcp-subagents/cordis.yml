- name: '@deepseek-ai/dsh-llm'
- name: '@deepseek-ai/dsh-system-prompt'
- name: '@deepseek-ai/dsh-tools'
- name: '@deepseek-ai/dsh-session'
- name: '@deepseek-ai/dsh-session-persistence-jsonl'
  config:
    root: !!js dshHomePath('sessions')
- name: '@deepseek-ai/dsh-agent'
- name: '@deepseek-ai/dsh-agent-loop'
- name: '@deepseek-ai/dsh-agent-default-model'
  config: { provider: mock, model: lead }
- name: '@deepseek-ai/dsh-tool-subagent'
- name: '@deepseek-ai/dsh-agent-presets'
  config:
    presets:
      reader: { tools: [mcp__notes__read_text_file], model: reader }
- name: '@deepseek-ai/dsh-mcp-client'
  config: { serverName: notes, command: node_modules/.bin/mcp-server-filesystem, args: [notes] }
- name: ./plugins/mock-adapter.ts
