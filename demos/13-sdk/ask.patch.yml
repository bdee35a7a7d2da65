- id: tool-rules
  config: { rules: [{ action: ask, tool: stock }] }
