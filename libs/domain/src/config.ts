import * as Type from "@sinclair/typebox";
import { Check } from "@sinclair/typebox/value";
import { TodoError } from "./errors";
import { asBoolean, asCount, asDays, asWords, isObject, unwrapJson } from "./loose-values";
import { oneOf } from "./schemas";
import { didYouMean, nearest } from "./spelling";
import { oneLine, quoted } from "./text";
import { parseWord } from "./vocabulary";

const FINISHED = ["done", "cancelled"] as const;
const SCOPES = ["repository", "global"] as const;
const EVIDENCE = ["required", "optional"] as const;

/** Turns what a person wrote for a setting into its value. */
type Read = (key: string, value: unknown) => unknown;

const about = (description: string, initial: unknown, read: Read) => ({ description, default: initial, read });
const days = (initial: number, description: string) => Type.Number(about(description, initial, asDays));
const count = (initial: number, description: string) => Type.Integer(about(description, initial, asCount));
const flag = (description: string) => Type.Boolean(about(description, true, asBoolean));

function readReapPolicy(key: string, value: unknown) {
  const policy = unwrapJson(value);
  if (!isObject(policy))
    throw new TodoError("INVALID", `${key} must be an object ({} for none), not ${quoted(value)}.`);
  const rules = Object.entries(policy).map(([source, rule]) => {
    const { reapAfterDays, reapTo = "cancelled" } = isObject(rule) ? rule : {};
    const path = `${key}.${oneLine(source)}`;
    return [
      source,
      {
        reapAfterDays: asDays(`${path}.reapAfterDays`, reapAfterDays ?? "missing"),
        reapTo: parseWord(`${path}.reapTo`, reapTo, ["cancelled"]),
      },
    ];
  });
  return Object.fromEntries(rules) as unknown;
}

const configSchema = () =>
  Type.Object({
    scope: oneOf(
      SCOPES,
      about("Whether the block and lists keep to the current repository", "repository", (key, value) =>
        parseWord(key, value, SCOPES),
      ),
    ),
    prune: Type.Object({
      defaultAgeDays: days(7, "Days before a finished todo moves to the archive"),
      hardAgeDays: days(180, "Age in days that hard prune takes when none is given"),
      statuses: Type.Array(
        oneOf(FINISHED),
        about("The statuses that prune archives", FINISHED, (key, value) =>
          asWords(key, value).map((word) => parseWord(key, word, FINISHED)),
        ),
      ),
    }),
    health: Type.Object({
      activeMaxOpen: count(15, "Active todos above which the block shows only the first ten"),
      activeStaleDays: days(30, "Days untouched before an open todo or a project is stale"),
      parkedMax: count(10, "Parked todos above which health reports them"),
      parkedStaleDays: days(60, "Days untouched before a parked todo is stale"),
      archiveMax: count(200, "Archived todos above which health reports them"),
      archiveOldDays: days(180, "Days before an archived todo is old"),
      perProjectDefaultMax: count(8, "Open todos in one project above which health reports it"),
      maxNotesBytes: count(8192, "The most bytes that a todo's notes may take"),
    }),
    notify: Type.Object({ sessionStartCount: flag("Show the open count when a session starts") }),
    reap: Type.Object({
      orphanFlagAfterDays: days(14, "Days untouched before an active todo is flagged as an orphan"),
      policy: Type.Record(
        Type.String(),
        Type.Object({ reapAfterDays: Type.Number(), reapTo: Type.Literal("cancelled") }),
        about(
          "Sources whose stale active todos are cancelled and archived",
          { "armory-fleet": { reapAfterDays: 2, reapTo: "cancelled" } },
          readReapPolicy,
        ),
      ),
    }),
    sync: Type.Object({ auto: flag("Sync in the background, once a remote is named") }),
    plan: Type.Object({
      evidence: oneOf(
        EVIDENCE,
        about("Whether the model needs evidence to finish a step", "required", (key, value) =>
          parseWord(key, value, EVIDENCE),
        ),
      ),
      reminders: flag("Remind the model of a plan that it leaves untouched"),
      nudge: flag("Force one turn when a run sounds finished but left the plan untouched"),
    }),
  });

export type Config = Type.Static<ReturnType<typeof configSchema>>;
type Saved = Record<string, unknown>;

export interface Setting {
  key: string;
  description: string;
  value: unknown;
  default: unknown;
  /** Every allowed value, when there are few. */
  choices?: readonly string[];
}

let schema: Type.TSchema | undefined;

function root(): Type.TSchema {
  schema ??= configSchema();
  return schema;
}

/** The settings and sections in a section, by their names. A setting is what has a `read`. */
const membersOf = (section: Type.TSchema) => Object.entries(section.properties as Type.TProperties);

/** Every setting, by its whole key. */
const settingsIn = (section: Type.TSchema, prefix = ""): [key: string, setting: Type.TSchema][] =>
  membersOf(section).flatMap(([name, member]) =>
    member.read ? [[prefix + name, member]] : settingsIn(member, `${prefix}${name}.`),
  );

/** Unknown keys survive, but one that is nearly ours is a typo: ignoring it would quietly restore a default. */
function assertNoTypo(saved: Saved, known: string[], prefix = "") {
  for (const key of Object.keys(saved).filter((name) => !known.includes(name))) {
    const meant = nearest(key, known) ?? listKeys().find((full) => full === key || full.endsWith(`.${key}`));
    if (meant) throw new TodoError("INVALID", `There is no setting ${prefix}${oneLine(key)}. Did you mean ${meant}?`);
  }
}

const listKeys = () => settingsIn(root()).map(([key]) => key);

function resolveSetting(key: string, setting: Type.TSchema, saved: unknown): unknown {
  const value: unknown = saved === undefined ? setting.default : (setting.read as Read)(key, saved);
  if (!Check(setting, value)) throw new TodoError("INVALID", `${key} cannot be ${quoted(value)}.`);
  return value;
}

function resolveSection(section: Type.TSchema, saved: Saved, prefix = ""): Saved {
  assertNoTypo(saved, Object.keys(section.properties), prefix);
  const values = membersOf(section).map(([name, member]) => {
    const key = prefix + name;
    if (member.read) return [name, resolveSetting(key, member, saved[name])];
    const { [name]: inner = {} } = saved;
    if (!isObject(inner)) throw new TodoError("INVALID", `${key} must be an object, not ${quoted(inner)}.`);
    return [name, resolveSection(member, inner, `${key}.`)];
  });
  return Object.fromEntries(values) as Saved;
}

/** The saved settings over the defaults, one setting at a time. Refuses a value or key that is wrong. */
export function resolveConfig(saved: unknown = {}): Config {
  if (!isObject(saved)) throw new TodoError("INVALID", `The settings must be an object, not ${quoted(saved)}.`);
  if (Number(saved.version) > 1)
    throw new TodoError("VERSION", `Version ${quoted(saved.version)} is newer than this Docket reads.`);
  return resolveSection(root(), saved) as Config;
}

const reapKey = (source: string) => `reap.policy.${source}.reapAfterDays`;
const reapSource = (key: string) => /^reap\.policy\.(.+)\.reapAfterDays$/s.exec(key)?.[1];

/** Every setting with its value, and one more for each source in the reap policy. */
export function listSettings(config: Config): Setting[] {
  const fixed = settingsIn(root()).map(([key, setting]): Setting => ({
    key,
    description: setting.description ?? "",
    value: key.split(".").reduce<unknown>((section, name) => (section as Saved)[name], config),
    default: setting.default,
    choices:
      setting.type === "boolean"
        ? ["true", "false"]
        : (setting.anyOf as Type.TLiteral<string>[] | undefined)?.map((word) => word.const),
  }));
  const perSource = Object.entries(config.reap.policy).map(([source, { reapAfterDays }]) => ({
    key: reapKey(source),
    description: `Days untouched before a todo from ${oneLine(source)} is reaped, or off`,
    value: reapAfterDays,
    default: resolveConfig().reap.policy[source]?.reapAfterDays,
  }));
  return [...fixed, ...perSource];
}

const unknownSetting = (key: string) =>
  new TodoError("INVALID", `There is no setting ${quoted(key)}.${didYouMean(key, listKeys())}`, ["config"]);

export function findSetting(config: Config, key: string): Setting {
  const setting = listSettings(config).find((candidate) => candidate.key === key);
  if (setting) return setting;
  if (reapSource(key) === undefined) throw unknownSetting(key);
  return { key, description: "Todos from this source are not reaped", value: "off", default: undefined };
}

/** The saved settings with one changed, and everything else as it was saved. */
export function withSetting(saved: Saved, key: string, value: unknown): Saved {
  const source = reapSource(key);
  if (source !== undefined) {
    const rules = Object.entries(resolveConfig(saved).reap.policy).filter(([name]) => name !== source);
    const added = value === "off" ? [] : [[source, { reapAfterDays: value }]];
    return withSetting(saved, "reap.policy", Object.fromEntries([...rules, ...added]));
  }
  const setting = new Map(settingsIn(root())).get(key);
  if (!setting) throw unknownSetting(key);
  const read = (setting.read as Read)(key, value);
  const [name = "", leaf] = key.split(".");
  const section = isObject(saved[name]) && saved[name];
  return { version: 1, ...saved, [name]: leaf === undefined ? read : { ...section, [leaf]: read } };
}

/** A setting's value as a person would type it. A list's words are joined by commas. */
export const settingText = (value: unknown): string =>
  oneLine(isObject(value) ? JSON.stringify(value) : String(value), 1000);
