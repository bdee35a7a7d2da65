# The same as --permission auto.
- id: permission
  config: { defaultPreset: auto }
# The mock takes DeepSeek's place, so no key is needed and nothing is sent.
- { id: llm-deepseek, disabled: true }
- id: agent-default-model
  config: { provider: deepseek-official, model: deepseek-v4-flash }
- insert:
    - { id: mystery-tool, name: ./plugins/mystery-tool.ts }
    - { id: mock-adapter, name: ./plugins/mock-adapter.ts }
