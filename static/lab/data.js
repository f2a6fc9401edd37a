export function buildDataPanel(session) {}
