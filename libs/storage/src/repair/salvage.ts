import { getNodeValue, type Node, parseTree } from "jsonc-parser";
import { tryParse } from "../decode";

export interface Fragment {
  value: unknown;
  /** Whether its own text is valid JSON. If not, `value` is a best guess. */
  isIntact: boolean;
  start: number;
  end: number;
}

interface Salvaged {
  version?: unknown;
  fragments: Fragment[];
  /** The text is nested too deeply to be read at all. */
  isTooDeep?: boolean;
}

function fragmentOf(text: string, node: Node): Fragment {
  const start = node.offset;
  const end = start + node.length;
  const value = tryParse(text.slice(start, end));
  return { value: value ?? getNodeValue(node), isIntact: value !== undefined, start, end };
}

/** What can be made out of a document that may be cut off or garbled: its version, and the records under `listKey`. */
export function salvage(text: string, listKey: string): Salvaged {
  try {
    const root = parseTree(text, [], { allowTrailingComma: true });
    const property = (key: string) =>
      root?.children?.find(({ children }) => children?.[0]?.value === key)?.children?.[1];
    const list = root?.type === "array" ? root : property(listKey);
    const nodes = list?.type === "array" ? (list.children ?? []) : [];
    return { version: property("version")?.value, fragments: nodes.map((node) => fragmentOf(text, node)) };
  } catch (error) {
    if (error instanceof RangeError) return { fragments: [], isTooDeep: true };
    throw error;
  }
}
