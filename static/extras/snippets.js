// A request as a command and as a program. Whatever text it holds stays a string in both.

/** @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/**
 * @param {string} url
 * @param {object} request
 */
export const asCurl = (url, request) =>
  `curl ${quoted(url)} \\\n  -H 'Content-Type: application/json' \\\n  --data-raw ${quoted(JSON.stringify(request))}`;

/**
 * @param {any} value
 * @returns {string}
 */
function literal(value) {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (value === null || typeof value === "boolean") return value === null ? "None" : value ? "True" : "False";
  if (typeof value !== "object") return JSON.stringify(value);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${entries.map(([key, item]) => `${literal(key)}: ${literal(item)}`).join(", ")}}`;
}

/**
 * @param {string} url
 * @param {object} request
 */
export const asPython = (url, request) => `import json
from urllib.request import Request, urlopen

url = ${literal(url)}
request = ${literal(request)}
with urlopen(Request(url, json.dumps(request).encode(), {"Content-Type": "application/json"})) as answer:
    print(json.load(answer)["result"])
`;
