// PLACEHOLDER: not built yet.
export function apply(): void {}
