// The JSON Schema that a tool declares to the model.
import type { Parameter } from "@pi-docket/domain";
import type { TObject } from "@sinclair/typebox";

interface JsonSchema {
  type: string;
  description?: string;
  enum?: string[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
}

export type ToolSchema = JsonSchema & { type: "object" };

/**
 * A parameter as every request pays for it: its type alone. Its words are in the description and not in an `enum`, since
 * some providers make the model send every parameter, and it must be able to send a blank.
 */
export function declared(parameter: Parameter, names?: readonly string[]): JsonSchema {
  const type = parameter.type as string;
  if (type === "array")
    return { type, items: declared({ ...(parameter.items as Parameter), words: undefined }, names) };
  if (names) return { type, properties: declaredProperties([parameter as TObject], names) };
  return parameter.words ? { type, description: parameter.words.join("|") } : { type };
}

/** Each name as the first of `inputs` that has it defines it. */
export function declaredProperties(inputs: readonly TObject[], names: readonly string[]): Record<string, JsonSchema> {
  const definition = (name: string) => inputs.find(({ properties }) => properties[name])?.properties[name] as Parameter;
  return Object.fromEntries(names.map((name) => [name, declared(definition(name))]));
}

export const toolSchema = (
  actions: readonly { name: string }[],
  properties: Record<string, JsonSchema>,
): ToolSchema => ({
  type: "object",
  properties: { action: { type: "string", enum: actions.map(({ name }) => name) }, ...properties },
  required: ["action"],
});
