import { asCount, label, textParameter } from "@pi-docket/domain";
import { otherProjectsText, projectsText, renamedText } from "@pi-docket/prompt";
import type { ProjectRow } from "@pi-docket/registry";
import * as Type from "@sinclair/typebox";
import { type Caller, defineAction } from "../action";
import { REPORT_REACH } from "./parameters";

const NO_CAP = ["none", "clear", "off", "null", ""];

const asChoice = ({ name }: ProjectRow) => ({ value: name });

export const projectNames = ({ backlog }: Caller) => backlog.projects().rows.map(asChoice);

export const projects = defineAction({
  name: "projects",
  summary: "List projects",
  input: Type.Object(REPORT_REACH),
  run: ({ backlog }, reach) => backlog.projects(reach),
  text: (overview, { format }) =>
    projectsText(overview, format.isForPerson ? Infinity : undefined) + otherProjectsText(overview, format.widen),
});

export const renameProject = defineAction({
  name: "project_rename",
  verb: "projects rename",
  summary: "Rename a project, or merge it into another",
  operands: "[old-name] [new-name]",
  input: Type.Object({
    oldName: textParameter({ description: "The project to rename", valueName: "name" }),
    newName: textParameter({ description: "Its new name", valueName: "name" }),
  }),
  run: ({ backlog }, { oldName, newName }) => backlog.renameProject(oldName, newName),
  text: (renamed) => renamedText(renamed),
  suggest: (caller, operands) => (operands.length < 2 ? projectNames(caller) : []),
});

export const capProject = defineAction({
  name: "projects cap",
  summary: "Cap a project's open todos; none lifts the cap",
  operands: "<name> <count>",
  input: Type.Object({ name: textParameter(), count: textParameter() }),
  run: ({ backlog }, { name, count }) =>
    backlog.setProjectCap(name, NO_CAP.includes(count.trim()) ? null : asCount("The cap", count)),
  text: ({ name, maxOpen }) => `${label(name)}: ${maxOpen === null ? "no cap" : `at most ${maxOpen} open`}.`,
  suggest: (caller, operands) => (operands.length === 0 ? projectNames(caller) : []),
});
