- name: '@deepseek-ai/dsh-llm'
- name: '@deepseek-ai/dsh-session'
- name: '@deepseek-ai/dsh-system-prompt'
- name: '@deepseek-ai/dsh-tools'
- name: '@deepseek-ai/dsh-agent'
- name: '@deepseek-ai/dsh-agent-loop'
- name: '@deepseek-ai/dsh-agent-default-model'
  config: { provider: mock, model: mock-1 }
- name: ./plugins/mock-model.mjs
