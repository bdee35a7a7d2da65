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
  config: { provider: deepseek-official, model: deepseek-v4-flash }
- name: '@deepseek-ai/dsh-sandbox-policy'
- name: '@deepseek-ai/dsh-user-approval'
- name: '@deepseek-ai/dsh-permission-presets'
  config: { defaultPreset: auto }
- name: '@deepseek-ai/dsh-experimental-auto-review'
- name: ./plugins/mystery-tool.ts
- name: ./plugins/mock-adapter.ts
