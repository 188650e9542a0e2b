import { flagParameter, type Parameter, textParameter } from "@pi-docket/domain";
import type { Verb } from "./verb";

export interface Flag {
  name: string;
  /** The parameter that it gives. */
  key: string;
  parameter: Parameter;
  short?: string;
  /** What help calls its value. A flag without one is a switch. */
  valueName?: string;
  /** Whether it gives one member of a list, commas and all. */
  isSingular?: boolean;
  help?: string;
}

/** Every verb takes these, unless its action has a parameter of the same name. */
const COMMON = {
  owner: textParameter({ description: "Act as this agent", valueName: "name" }),
  json: flagParameter("Print JSON"),
  help: flagParameter("Show help", { short: "h" }),
};

export const kebabCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

function flagsFor(key: string, parameter: Parameter): Flag[] {
  const { description: help, singular, short, type } = parameter;
  const valueName = type === "boolean" ? undefined : (parameter.valueName ?? "value");
  const flag = { name: kebabCase(key), key, parameter, valueName, help };
  if (!singular) return [{ ...flag, short }];
  const one = { name: singular, valueName: "one", isSingular: true, help: `One of --${flag.name}; repeat it for more` };
  return [flag, { ...flag, ...one, short }];
}

/** The action's described parameters in kebab case, and the common flags. */
export function flagsOf({ input }: Verb): Flag[] {
  const own = Object.entries<Parameter>(input.properties).filter(([, { description }]) => description);
  const common = Object.entries(COMMON).filter(([key]) => !input.properties[key]);
  return [...own, ...common].flatMap(([key, parameter]) => flagsFor(key, parameter));
}

/** The flag that `word` names, if it takes a value. */
export const takesValue = (word: string | undefined, flags: readonly Flag[]): Flag | undefined =>
  flags.find(({ name, short, valueName }) => valueName && (word === `--${name}` || (short && word === `-${short}`)));
