- id: system-prompt
  config:
    persona: !!js "'You are a navigator for ' + (process.env.SHIP ?? 'any ship') + '.'"
